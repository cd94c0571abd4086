/* Which lists of offers a game shows, and how often, counted in simulated games. */
#pragma once

#include "analysis/fit/mixture.h"
#include "experiments/run/content.h"

/* In place of the response before a menu, when that was in another scene. */
enum { NEW_SCENE = -1 };

typedef struct {
    int32_t offers; /* the number of a list */
    int32_t after;  /* the response taken just before, or NEW_SCENE */
    double times;
} Sighting;

typedef struct MenuSurvey MenuSurvey;

MenuSurvey *menu_survey_new(const Content *content, OfferLists *lists);
void menu_survey_free(MenuSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MenuSurvey, menu_survey_free)

/* Plays games with those players. What earlier calls saw is kept, but counts for little. */
void menu_survey_play(MenuSurvey *survey, const Mixture *players);
/* The Sightings that hold a response of that scene or its follow-ups; all of them for scene -1. */
const GPtrArray *menu_survey_sightings(const MenuSurvey *survey, int32_t scene);
