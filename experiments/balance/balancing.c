/* Spends a balance's budget, as a group sequential design. Every contrast gets a first round of
 * samples. Each later round doubles them for the contrasts that could still settle a verdict, and
 * when the budget cannot pay for all of those, for the ones that players meet most. */
#include "experiments/balance/balancing.h"

#include "experiments/balance/jackpots.h"
#include "experiments/balance/sampling.h"
#include "sim/jit/jit.h"

#include <math.h>
#include <omp.h>

enum {
    FIRST_SAMPLES = 64,
    MOST_SAMPLES_AT_LEAST = 2048, /* or the number of games, if that is more */
    SHARP_SAMPLES = 4096,
    BUDGET_PER_GAME = 15,
    LEAST_STEPS_IN_BUDGET = 4000000, /* by default, so that a short game is not starved of forks */
};

#define SHARE_FOR_SHARPENING 0.25

/* The contrasts of one reading, which advance together. */
typedef struct {
    GPtrArray *open; /* of DecisionPoint */
    int64_t samples; /* that each has had */
    double price;    /* of one sample of one response in the last round, in games' worth */
} Queue;

typedef struct {
    Balance *balance;
    Sampler *sampler;
    int threads;
    Queue queues[READINGS];
    int64_t most_samples;
    double spent; /* in games' worth */
    Progress progress;
} Study;

static const Contrast *contrast_at(const GPtrArray *points, guint index) {
    return ((const DecisionPoint *)points->pdata[index])->contrast;
}

/* Keeps the first contrasts, until they need forks of `most` responses. Returns how many responses
 * that is, since the cost of a round goes by them. */
static int32_t keep_responses(const Balance *balance, GPtrArray *open, double most) {
    g_autofree bool *forked = g_new0(bool, (gsize)catalog_count(balance->catalog, ITEM_RESPONSE));
    int32_t count = 0;
    guint kept = 0;
    for (guint i = 0; i < open->len; i++) {
        int32_t one = contrast_at(open, i)->responses[0],
                other = contrast_at(open, i)->responses[1];
        if (other == OWN_PLAY) other = one;
        int32_t more = !forked[one] + (other != one && !forked[other]);
        if (count + more > most) continue;
        forked[one] = forked[other] = true;
        count += more;
        open->pdata[kept++] = open->pdata[i];
    }
    g_ptr_array_set_size(open, (gint)kept);
    return count;
}

static void play_round(Study *study, Queue *queue, int64_t more) {
    int32_t responses = keep_responses(study->balance, queue->open, INFINITY);
    if (!responses) return;
    double before = study->spent;
    sampler_take(study->sampler, queue->open, queue->samples, queue->samples + more, &study->spent,
                 &study->progress);
    queue->price = (study->spent - before) / (double)(more * responses);
    queue->samples += more;
    study->balance->rounds++;
}

/* `sampled` may be NULL for all. A new tolerance bears on every contrast. */
static void judge(Study *study, const GPtrArray *sampled) {
    Balance *balance = study->balance;
    if (balance_derive_tolerances(balance)) sampled = NULL;
    guint count = sampled ? sampled->len : balance->contrasts->len;
#pragma omp parallel for schedule(dynamic) num_threads(study->threads)
    for (guint i = 0; i < count; i++)
        contrast_judge(balance, sampled ? ((DecisionPoint *)sampled->pdata[i])->contrast
                                        : balance->contrasts->pdata[i]);
    balance_judge(balance);
}

/* How often players meet it. A habit counts every offer, and not only a game's first. */
static int64_t exposure(const Balance *balance, const Contrast *contrast) {
    if (contrast->reading != AS_HABIT) return contrast->decisions;
    return balance->worths[contrast->responses[0]].effect->decisions;
}

static int most_met_first(const void *one, const void *other, void *balance) {
    int64_t a = exposure(balance, (*(DecisionPoint *const *)one)->contrast);
    int64_t b = exposure(balance, (*(DecisionPoint *const *)other)->contrast);
    return (a < b) - (a > b);
}

static void keep_open(const Balance *balance, GPtrArray *open) {
    guint kept = 0;
    for (guint i = 0; i < open->len; i++)
        if (contrast_is_wanted(balance, contrast_at(open, i)) &&
            contrast_is_open(balance, contrast_at(open, i)))
            open->pdata[kept++] = open->pdata[i];
    g_ptr_array_set_size(open, (gint)kept);
}

/* Plays rounds until the study has spent `limit`. A round takes at most a third of what is left, so
 * that the menus that are met most can have further rounds, unless it is for a menu or two. */
static void play_later_rounds(Study *study, Queue *queue, double limit) {
    enum { FEW_RESPONSES = 8 };
    g_ptr_array_sort_with_data(queue->open, most_met_first, study->balance);
    while (queue->samples < study->most_samples) {
        keep_open(study->balance, queue->open);
        if (!queue->open->len) break;
        int64_t more = MIN(queue->samples, study->most_samples - queue->samples);
        double affordable = (limit - study->spent) / (queue->price * (double)more);
        double most = MAX(affordable / 3, MIN(affordable, FEW_RESPONSES));
        if (!keep_responses(study->balance, queue->open, most)) break;
        play_round(study, queue, more);
        judge(study, queue->open);
    }
}

/* A verdict may need few samples, but its figures and the tolerances are better for more. */
static void sharpen_if_cheap(Study *study, double budget) {
    int64_t samples = FIRST_SAMPLES;
    while (2 * samples <= MIN(study->most_samples, SHARP_SAMPLES) &&
           study->spent * 2 * (double)samples / FIRST_SAMPLES <= SHARE_FOR_SHARPENING * budget)
        samples *= 2;
    for (int i = 0; samples > FIRST_SAMPLES && i < READINGS; i++)
        play_round(study, &study->queues[i], samples - FIRST_SAMPLES);
}

static void play_rounds(Study *study, const Decisions *decisions, double budget) {
    Balance *balance = study->balance;
    study->most_samples = CLAMP(balance->games, MOST_SAMPLES_AT_LEAST, INT32_MAX);
    balance->looks = 1;
    for (int64_t samples = FIRST_SAMPLES; samples < study->most_samples; samples *= 2)
        balance->looks++;

    /* A default tolerance comes from all the game's choices, whichever scenes were asked for. */
    bool derives = false;
    for (int32_t i = 0; i < balance->goal_count; i++) derives |= isnan(balance->goals[i].tolerance);
    Reading nearest = balance->horizon < 0 ? AT_END : AT_HORIZON;
    for (int i = 0; i < READINGS; i++) study->queues[i].open = g_ptr_array_new();
    for (guint i = 0; i < decisions->each->len; i++) {
        DecisionPoint *point = &g_array_index(decisions->each, DecisionPoint, i);
        const Contrast *contrast = point->contrast;
        if (contrast->sums &&
            (contrast_is_wanted(balance, contrast) || (derives && contrast->reading == nearest)))
            g_ptr_array_add(study->queues[contrast->reading].open, point);
    }

    study->progress = progress_begin((int64_t)budget, "games' worth of forks at most");
    for (int i = 0; i < READINGS; i++) play_round(study, &study->queues[i], FIRST_SAMPLES);
    sharpen_if_cheap(study, budget);
    judge(study, NULL);
    /* Each reading may spend a share of what those before it have left. Habits come first, since in
     * a long game they settle most, and single choices at the game's end least. */
    static const struct {
        Reading reading;
        double share;
    } ORDER[READINGS] = {{AS_HABIT, 0.5}, {AT_HORIZON, 0.85}, {AT_END, 1}};
    for (int i = 0; i < READINGS; i++) {
        Queue *queue = &study->queues[ORDER[i].reading];
        play_later_rounds(study, queue, study->spent + ORDER[i].share * (budget - study->spent));
        g_ptr_array_unref(queue->open);
    }
    progress_end(&study->progress);
}

static void calibrate(const Balance *balance, Threads threads, double steps_per_game) {
    double scales[MOST_GOALS];
    for (int32_t i = 0; i < balance->goal_count; i++)
        scales[i] = balance->goals[i].spread > 0 ? balance->goals[i].spread : 1;
    for (int i = 0; i < threads.count; i++)
        rollouts_calibrate(threads.each[i], scales, steps_per_game);
}

bool balancing_run(Balance *balance, const Content *content, double budget, int thread_count,
                   GError **error) {
    g_autoptr(Jit) jit = jit_new(content->program);
    if (!thread_count) thread_count = omp_get_max_threads();
    Threads threads = {g_new(Rollouts *, (gsize)thread_count), thread_count};
    for (int i = 0; i < thread_count; i++)
        threads.each[i] = rollouts_new(content->program, content->options, content->chooser, jit);
    Decisions decisions = {0};
    bool sound = decisions_find(&decisions, balance, content->options, threads, error) &&
                 jackpots_find(balance, content, thread_count, error);
    if (sound) {
        double steps = decisions.steps_per_game;
        if (budget == 0)
            budget = MAX(BUDGET_PER_GAME * (double)balance->games, LEAST_STEPS_IN_BUDGET / steps);
        balance->budget = budget;
        calibrate(balance, threads, steps);
        g_autoptr(Sampler) sampler = sampler_new(balance, threads, steps);
        play_rounds(&(Study){balance, sampler, .threads = thread_count}, &decisions, budget);
    }
    for (int i = 0; i < thread_count; i++) rollouts_free(threads.each[i]);
    g_free((void *)threads.each);
    decisions_clear(&decisions);
    return sound;
}
