/* Plays a batch with the fit, and smaller batches with bootstrap resamples of it. The spread among
 * those gives an effective number of trials, and so a Clopper and Pearson interval, as in Korn and
 * Graubard (1998). The interval is stretched to hold the unshrunk fit too, since shrinkage would
 * otherwise rule out that all players do the same. */
#include "experiments/fit/predict.h"

#include "experiments/run/progress.h"
#include "sim/batch/batch.h"

#include <math.h>

enum { RESAMPLES = 40, RESAMPLE_FRACTION = 10, FEWEST_GAMES = 10 };

typedef struct {
    Content *content;
    const Mixture *fitted;
    int threads;
    int32_t scene_count;
} Predictor;

static Tally *play_persona(const Predictor *predictor, const double *odds, const Options *options) {
    Content *content = predictor->content;
    ChooserCode random = {.kind = CHOOSER_RANDOM};
    ChooserCode persona = {.kind = CHOOSER_SCRIPTED, .odds = odds, .fallback = &random};
    ChooserTable own = content->program->strategies;
    content->program->strategies =
        (ChooserTable){.personas = (const ChooserCode *[]){&persona}, .scripted_count = 1};
    Tally *tally = batch_play(&(Batch){.program = content->program,
                                       .options = options,
                                       .chooser = content->chooser,
                                       .threads = predictor->threads});
    content->program->strategies = own;
    return tally;
}

/* The odds of each scene, which the caller frees. Each persona plays the same games in every call,
 * so that resamples differ by their odds and little by their luck. `stops` may be NULL. */
static double *play_mixture(const Predictor *predictor, const Mixture *mixture, double games,
                            Stops *stops) {
    const Catalog *catalog = predictor->content->program->catalog;
    double *seen = g_new0(double, (gsize)predictor->scene_count);
    for (int32_t k = 0; k < mixture->count; k++) {
        Options options = *predictor->content->options;
        options.games = MAX(llround(games * predictor->fitted->shares[k]), FEWEST_GAMES);
        options.seed += (uint64_t)k << 32;
        g_autoptr(Tally) tally = play_persona(predictor, mixture_odds(mixture, k), &options);
        for (int32_t i = 0; i < predictor->scene_count; i++) {
            Count runs = tally_count(tally, catalog_item(catalog, ITEM_SCENE, i)->counter);
            seen[i] += mixture->shares[k] * (double)runs.games / (double)options.games;
        }
        if (!stops) continue;
        Stops more = stops_of(tally);
        *stops = (Stops){stops->games + more.games, stops->faults + more.faults,
                         stops->limits + more.limits};
    }
    return seen;
}

typedef struct {
    double sum, squares; /* over the resamples */
} Spread;

static void spread_add(Spread *spread, double value) {
    spread->sum += value;
    spread->squares += value * value;
}

/* `games` were played to find `value`; it is infinite for a figure that needed none. */
static Estimate estimate_from(double value, double unshrunk, Spread spread, double games) {
    value = CLAMP(value, 0, 1);
    double mean = spread.sum / RESAMPLES;
    double variance = fmax(0, spread.squares - spread.sum * mean) / (RESAMPLES - 1) *
                      pow(student_quantile(0.975, RESAMPLES - 1) / normal_quantile(0.975), 2);
    double of_one = fmax(value * (1 - value), mean * (1 - mean));
    double trials = of_one > 1e-12 ? 1 / (variance / of_one + 1 / games) : games;
    if (!isfinite(trials)) return (Estimate){value, value, value};
    return (Estimate){value, estimate_share(CLAMP(unshrunk, 0, value) * trials, trials).low,
                      estimate_share(CLAMP(unshrunk, value, 1) * trials, trials).high};
}

void predict_scenes(Fit *fit, const Evidence *evidence, Content *content, int threads) {
    const Mixture *fitted = fit->mixture;
    Predictor predictor = {content, fitted, threads, catalog_count(fit->catalog, ITEM_SCENE)};
    double games = (double)content->options->games;
    g_autofree Spread *scenes = g_new0(Spread, (gsize)predictor.scene_count);
    Spread shares[LIMIT_PERSONAS] = {0};
    Progress progress = progress_begin(RESAMPLES, "resamples");
    for (int i = 0; i < RESAMPLES; i++) {
        progress_show(&progress, i);
        g_autoptr(Mixture) other = mixture_resample(evidence, fitted, key_of_game(fit->seed, i));
        g_autofree double *seen = play_mixture(&predictor, other, games / RESAMPLE_FRACTION, NULL);
        for (int32_t j = 0; j < predictor.scene_count; j++) spread_add(&scenes[j], seen[j]);
        for (int32_t k = 0; k < fitted->count; k++) spread_add(&shares[k], other->shares[k]);
    }
    g_autoptr(Mixture) unshrunk = mixture_unshrunk(evidence, fitted);
    g_autofree double *seen = play_mixture(&predictor, fitted, games, &fit->stops);
    g_autofree double *seen_unshrunk = play_mixture(&predictor, unshrunk, games, NULL);
    progress_end(&progress);
    for (int32_t j = 0; j < predictor.scene_count; j++)
        fit->scenes[j] = estimate_from(seen[j], seen_unshrunk[j], scenes[j], fit->stops.games);
    for (int32_t k = 0; k < fitted->count; k++)
        fit->shares[k] = estimate_from(fitted->shares[k], unshrunk->shares[k], shares[k], INFINITY);
}
