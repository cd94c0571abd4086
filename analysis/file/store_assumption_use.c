/* Writes and reads the part of a results file that says which assumptions each result rests on. */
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
    [SUBJECT_SIGNAL] = {"signals", "signal", "rests_on"},
    [SUBJECT_VARIANT] = {"variants", "variant", "rests_on"},
};

void store_write_assumption_use(Hdf *hdf, const AssumptionUse *assumption_use) {
    if (!assumption_use) return;
    hdf_enter(hdf, "/", "reliance");
    hdf_axis(hdf, "set", (size_t)assumption_use->set_count, 1);
    hdf_axis(hdf, "byte", assumption_use->set_size, 1);
    hdf_axis(hdf, "aspect", GAME_ASPECTS, 1);
    hdf_write(hdf, "assumptions", HDF_UINT8, AXES("set", "byte"), assumption_use->sets);
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        hdf_enter(hdf, "/", PLACES[subject].group);
        hdf_write(hdf, PLACES[subject].name, HDF_INT32, AXES(PLACES[subject].axis),
                  assumption_use->set_of[subject]);
    }
}

void store_read_assumption_use(Hdf *hdf, Catalog *catalog) {
    hdf_enter(hdf, "/", "");
    if (!hdf_has(hdf, "reliance")) return;
    hdf_enter(hdf, "/", "reliance");
    AssumptionUse *assumption_use = catalog_add_assumption_use(catalog);
    size_t count = hdf_length(hdf, "set");
    g_autofree uint8_t *sets = hdf_read(hdf, "assumptions", HDF_UINT8, AXES("set", "byte"));
    bool fits = sets && count > 0 && count <= INT32_MAX && assumption_use->set_size > 0 &&
                hdf_length(hdf, "byte") == assumption_use->set_size &&
                hdf_length(hdf, "aspect") == GAME_ASPECTS;
    if (!hdf_require(hdf, fits, "assumptions") || !sets) return;
    assumption_use->set_count = (int32_t)count;
    assumption_use->sets = memcpy(arena_alloc(catalog->arena, count * assumption_use->set_size),
                                  sets, count * assumption_use->set_size);
    for (Subject subject = 0; subject < SUBJECTS; subject++) {
        /* Files of format 1 have no groups for signals and variants. */
        if (subject >= SUBJECT_SIGNAL && !catalog_subjects(catalog, subject)) continue;
        hdf_enter(hdf, "/", PLACES[subject].group);
        g_autofree int32_t *read =
            hdf_read(hdf, PLACES[subject].name, HDF_INT32, AXES(PLACES[subject].axis));
        for (int32_t i = 0; read && i < catalog_subjects(catalog, subject); i++)
            if (hdf_require(hdf, read[i] >= 0 && read[i] < assumption_use->set_count,
                            PLACES[subject].name))
                assumption_use->set_of[subject][i] = read[i];
    }
}
