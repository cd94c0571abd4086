/* What each result rests on, in a results file. */
#include "analysis/file/store.h"

#include <string.h>

static const struct {
    const char *group, *axis, *name;
} PLACES[SUBJECTS] = {
    [SUBJECT_SCENE] = {"scenes", "scene", "rests_on"},
    [SUBJECT_RESPONSE] = {"responses", "response", "rests_on"},
    [SUBJECT_PASSAGE] = {"passages", "passage", "rests_on"},
    [SUBJECT_TEST] = {"tests", "test", "rests_on"},
    [SUBJECT_OFFER] = {"responses", "response", "offer_rests_on"},
    [SUBJECT_FAULT] = {"scenes", "scene", "faults_rest_on"},
    [SUBJECT_ENDING] = {"endings", "ending", "rests_on"},
    [SUBJECT_TRACKED] = {"tracked", "value", "rests_on"},
    [SUBJECT_GAME] = {"reliance", "aspect", "game_rests_on"},
};

void store_write_reliance(Hdf *hdf, const Reliance *reliance) {
    if (!reliance) return;
    hdf_enter(hdf, "/", "reliance");
    hdf_axis(hdf, "set", (size_t)reliance->set_count, 1);
    hdf_axis(hdf, "byte", reliance->set_size, 1);
    hdf_axis(hdf, "aspect", GAME_ASPECTS, 1);
    hdf_write(hdf, "assumptions", HDF_UINT8, AXES("set", "byte"), reliance->sets);
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        hdf_enter(hdf, "/", PLACES[subject].group);
        hdf_write(hdf, PLACES[subject].name, HDF_INT32, AXES(PLACES[subject].axis),
                  reliance->set_of[subject]);
    }
}

void store_read_reliance(Hdf *hdf, Catalog *catalog) {
    hdf_enter(hdf, "/", "");
    if (!hdf_has(hdf, "reliance")) return;
    hdf_enter(hdf, "/", "reliance");
    Reliance *reliance = catalog_add_reliance(catalog);
    size_t count = hdf_length(hdf, "set");
    g_autofree uint8_t *sets = hdf_read(hdf, "assumptions", HDF_UINT8, AXES("set", "byte"));
    bool fits = sets && count > 0 && count <= INT32_MAX && reliance->set_size > 0 &&
                hdf_length(hdf, "byte") == reliance->set_size &&
                hdf_length(hdf, "aspect") == GAME_ASPECTS;
    if (!hdf_require(hdf, fits, "assumptions") || !sets) return;
    reliance->set_count = (int32_t)count;
    reliance->sets = memcpy(arena_alloc(catalog->arena, count * reliance->set_size), sets,
                            count * reliance->set_size);
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        hdf_enter(hdf, "/", PLACES[subject].group);
        g_autofree int32_t *read =
            hdf_read(hdf, PLACES[subject].name, HDF_INT32, AXES(PLACES[subject].axis));
        for (int32_t i = 0; read && i < catalog_subjects(catalog, subject); i++)
            if (hdf_require(hdf, read[i] >= 0 && read[i] < reliance->set_count,
                            PLACES[subject].name))
                reliance->set_of[subject][i] = read[i];
    }
}
