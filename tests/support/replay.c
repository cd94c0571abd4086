/* Asserts that the JSON of a replayed game agrees with the row that its batch saved. */
#include "tests/support/replay.h"

#include "tests/support/support.h"

#include <math.h>

void assert_is_row(const Ran *saga, const Results *results, const Rows *rows, int32_t row) {
    const Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, rows->outcome[row]);
    assert_claim(saga, "game = %d", (int)rows->game[row]);
    assert_string_equal(answer_string(saga, "outcome.kind"), OUTCOME_KIND_NAMES[outcome->kind]);
    assert_string_equal(answer_string(saga, "outcome.name"), outcome->name);
    assert_claim(saga, "turns = %d", rows->turns[row]);
    assert_claim(saga, "choices.length = %d", rows->choices[row]);
    for (int32_t i = 0; i < rows->tracked_count; i++) {
        double value = rows->finals[row * rows->tracked_count + i];
        if (isnan(value))
            assert_claim(saga, "finals[%d].value = null", i);
        else
            assert_claim(saga, "finals[%d].value = %.17g", i, value);
    }
    for (int32_t scene = 0; scene < catalog_count(results->catalog, ITEM_SCENE); scene++)
        assert_claim(saga, "scenes[%s].length %s 0",
                     catalog_item(results->catalog, ITEM_SCENE, scene)->id,
                     rows_saw(rows, row, scene) ? ">" : "=");
}
