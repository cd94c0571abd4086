/* usage: scene_odds GAME RESULTS.h5. Plays 1,000 games, saves them and prints each scene's odds. */
#include <sagasim.h>
#include <stdio.h>

static void print_diagnostic(void *out, const SagasimDiagnostic *diagnostic) {
    fprintf(out, "%s:%d: %s\n", diagnostic->file, diagnostic->line, diagnostic->message);
}

int main(int count, char **words) {
    if (count != 3) return 2;
    Sagasim *sagasim = sagasim_new();
    SagasimGame *game = NULL;
    SagasimResults *results = NULL;
    SagasimTable *scenes = NULL;
    sagasim_on_diagnostic(sagasim, print_diagnostic, stderr);

    bool failed = sagasim_load(sagasim, words[1], &game) ||
                  sagasim_run(sagasim, game, 1000, 1, &results) ||
                  sagasim_save(sagasim, results, words[2]) ||
                  sagasim_table(sagasim, results, "scenes", &scenes);
    if (failed) fprintf(stderr, "%s\n", sagasim_error(sagasim));
    for (int i = 0; !failed && i < sagasim_rows(scenes); i++)
        printf("%.3f %s\n", sagasim_number(scenes, i, "p_seen"), sagasim_text(scenes, i, "name"));

    sagasim_table_free(scenes);
    sagasim_results_free(results);
    sagasim_game_free(game);
    sagasim_free(sagasim);
    return failed;
}
