/* Scores offers by Monte Carlo rollouts with common random numbers. A copy that plays at random to
 * the game's end is an unbiased estimate of what a random player gets by that response, so leaning
 * to the best at each menu is one step of policy iteration from the random player. A nearer horizon
 * gives no such promise, and is used only when it is asked for or the story shows no end.
 *
 * Unless their number is given, the copies are paid for from a budget of steps, so a short game
 * gets hundreds at a menu and a long one few. Where they are too few to decide, they are pooled
 * with what the same responses showed at this player's earlier menus. */
#include "sim/players/greedy.h"

#include "sim/players/chooser.h"
#include "sim/players/follow_up.h"
#include "sim/vm/fork.h"
#include "sim/vm/machine.h"

enum {
    /* The budget. A step is a turn or a choice in a copy. */
    STEPS_FOR_A_MENU = 800,
    STEPS_IN_RESERVE = 48000, /* as a game begins */
    RESERVE_SHARES = 12,      /* of which one menu may spend one */
    STEPS_FOR_A_COPY = 4,     /* what making and reading it costs */
    MOST_READINGS = 2 * LIMIT_OFFERS,

    /* A pass is one copy for each offer. With fewer, a rare disaster is too easily missed. */
    PASSES_TO_DECIDE = 16,
    MOST_EARLIER_PASSES = 16, /* that earlier menus count for, since their state was another */
    ENDLESS_LOOKAHEAD = 50,   /* choices */
};

/* How many standard errors behind the leader an offer must be to be ruled out. */
#define SURE_ERRORS 2.5

struct Greedy {
    Game *fork;
    int32_t positions[LIMIT_OFFERS], count; /* of the offers in the running */
    double readings[MOST_READINGS];         /* by pass, and then along `positions` */
    int32_t passes;
};

/* How much a response has led the other offers of its menus by. */
typedef struct {
    double sum, passes;
} Lead;

struct GreedyMemory {
    uint64_t game;   /* the key of the one that the next two are about */
    int64_t steps;   /* left in the budget; below 0 after a pass that cost more than there was */
    bool is_endless; /* a copy of a story has met the cap on choices */
    Lead leads[];    /* by response, over the career */
};

Greedy *greedy_new(const Program *program, const Options *options, const Jit *jit) {
    Greedy *greedy = g_new0(Greedy, 1);
    greedy->fork = fork_new(program, options, jit);
    return greedy;
}

void greedy_free(Greedy *greedy) {
    if (!greedy) return;
    game_free(greedy->fork);
    g_free(greedy);
}

size_t greedy_memory_size(const Program *program) {
    size_t responses = (size_t)catalog_count(program->catalog, ITEM_RESPONSE);
    return sizeof(GreedyMemory) +
           (program->strategies.looks_to_the_end ? responses : 0) * sizeof(Lead);
}

/* NaN if the aim gives no number. A copy that has a fault is read where it stopped: players cannot
 * foresee bugs, and a chooser that dodged them would hide them. */
static double try_offer(Game *fork, const Game *game, const ChooserCode *code, int32_t depth,
                        int32_t position, int32_t pass) {
    fork_from(fork, game, key_for(game_whim(game), KEY_FORK, (uint64_t)pass));
    machine_choose(fork, position);
    if (code->depth == GREEDY_TO_THE_END)
        fork_play(fork, depth);
    else
        fork_play_own_time(fork, depth);
    return machine_read_tracked(fork, (TrackedCode){code->aim, 0}, 0);
}

/* Plays one pass into `readings`, and charges the budget for it. */
static void play_pass(Greedy *greedy, GreedyMemory *memory, const Game *game,
                      const ChooserCode *code, int32_t pass, double *readings) {
    Game *fork = greedy->fork;
    bool to_the_end = code->depth == GREEDY_TO_THE_END, was_endless = memory->is_endless;
    int32_t depth = !to_the_end ? code->depth : was_endless ? ENDLESS_LOOKAHEAD : NEVER;
    for (int32_t i = 0; i < greedy->count; i++) {
        readings[i] = try_offer(fork, game, code, depth, greedy->positions[i], pass);
        if (!to_the_end) continue;
        memory->steps -= game_steps(fork) - game_steps(game) + STEPS_FOR_A_COPY;
        memory->is_endless |= game->program->runs_by_choices && fork->state.over &&
                              fork->state.end.fault == PAST_CHOICES;
    }
    if (memory->is_endless && !was_endless) memory->steps = MAX(memory->steps, 0);
}

/* The plain mean of a given number of copies. Only an exact tie is left undecided. */
static bool score_by_means(Greedy *greedy, GreedyMemory *memory, const Game *game,
                           const ChooserCode *code, double *scores) {
    double *readings = greedy->readings, *numbers = readings + LIMIT_OFFERS;
    for (int32_t i = 0; i < greedy->count; i++) scores[greedy->positions[i]] = numbers[i] = 0;
    for (int32_t pass = 0; pass < code->rollouts; pass++) {
        play_pass(greedy, memory, game, code, pass, readings);
        for (int32_t i = 0; i < greedy->count; i++) {
            if (isnan(readings[i])) continue;
            scores[greedy->positions[i]] += readings[i];
            numbers[i]++;
        }
    }
    double best = -(double)INFINITY;
    int32_t as_good = 0;
    for (int32_t i = 0; i < greedy->count; i++) {
        double *score = &scores[greedy->positions[i]];
        *score = numbers[i] > 0 ? *score / numbers[i] : -(double)INFINITY;
        as_good = *score > best ? 1 : as_good + (*score == best);
        best = MAX(best, *score);
    }
    return as_good == 1;
}

static double reading_at(const Greedy *greedy, int32_t pass, int32_t offer) {
    return greedy->readings[pass * greedy->count + offer];
}

/* NaN if no copy gave a number. */
static double mean_reading(const Greedy *greedy, int32_t offer) {
    double sum = 0, numbers = 0;
    for (int32_t pass = 0; pass < greedy->passes; pass++) {
        if (isnan(reading_at(greedy, pass, offer))) continue;
        sum += reading_at(greedy, pass, offer);
        numbers++;
    }
    return numbers > 0 ? sum / numbers : (double)NAN;
}

/* A paired t-test. */
static bool surely_trails(const Greedy *greedy, int32_t offer, int32_t leader) {
    double sum = 0, squares = 0, pairs = 0;
    for (int32_t pass = 0; pass < greedy->passes; pass++) {
        double gap = reading_at(greedy, pass, leader) - reading_at(greedy, pass, offer);
        if (isnan(gap)) continue;
        sum += gap;
        squares += gap * gap;
        pairs++;
    }
    if (pairs < PASSES_TO_DECIDE) return false;
    double mean = sum / pairs, variance = fmax(squares - sum * mean, 0) / (pairs - 1);
    return mean > SURE_ERRORS * sqrt(variance / pairs);
}

static void spend_budget(Greedy *greedy, GreedyMemory *memory, const Game *game,
                         const ChooserCode *code) {
    int64_t kept = MAX(memory->steps - memory->steps / RESERVE_SHARES, 0);
    memory->steps += STEPS_FOR_A_MENU;
    double *readings = greedy->readings;
    for (greedy->passes = 0;
         memory->steps > kept && (greedy->passes + 1) * greedy->count <= MOST_READINGS;
         readings += greedy->count)
        play_pass(greedy, memory, game, code, greedy->passes++, readings);
}

static Lead *lead_of(const Greedy *greedy, GreedyMemory *memory, const Game *game, int32_t offer) {
    return &memory->leads[response_at(game, greedy->positions[offer])];
}

static bool score_within_budget(Greedy *greedy, GreedyMemory *memory, const Game *game,
                                const ChooserCode *code, double *scores) {
    spend_budget(greedy, memory, game, code);
    double means[LIMIT_OFFERS], sum = 0, passes = greedy->passes;
    int32_t leader = -1, numbers = 0, left = 0;
    for (int32_t i = 0; i < greedy->count; i++) {
        means[i] = mean_reading(greedy, i);
        if (isnan(means[i])) continue;
        if (leader < 0 || means[i] > means[leader]) leader = i;
        sum += means[i];
        numbers++;
    }
    for (int32_t i = 0; i < greedy->count; i++) {
        const Lead *earlier = lead_of(greedy, memory, game, i);
        double weight = MIN(earlier->passes, MOST_EARLIER_PASSES);
        double pooled = weight > 0 ? weight * earlier->sum / earlier->passes : 0;
        if (!isnan(means[i])) pooled += passes * (means[i] - sum / numbers);
        bool is_out = leader >= 0 && (isnan(means[i]) || surely_trails(greedy, i, leader));
        scores[greedy->positions[i]] =
            is_out ? -(double)INFINITY : pooled / fmax(passes + weight, 1);
        left += !is_out;
    }
    for (int32_t i = 0; i < greedy->count; i++) {
        if (isnan(means[i])) continue;
        Lead *lead = lead_of(greedy, memory, game, i);
        lead->sum += passes * (means[i] - sum / numbers);
        lead->passes += passes;
    }
    return left == 1;
}

bool greedy_score(Greedy *greedy, GreedyMemory *memory, const Game *game, const ChooserCode *code,
                  const double *weights, double *scores) {
    if (memory->game != game->state.key) {
        memory->game = game->state.key;
        memory->steps = STEPS_IN_RESERVE;
        memory->is_endless = false;
    }
    greedy->count = 0;
    for (int32_t i = 0; i < game->state.offer_count; i++)
        if (weights[i] > 0) greedy->positions[greedy->count++] = i;
    if (code->rollouts == GREEDY_WITHIN_BUDGET)
        return score_within_budget(greedy, memory, game, code, scores);
    /* Copies whose number was asked for are not charged to the budget. */
    int64_t steps = memory->steps;
    bool is_sure = score_by_means(greedy, memory, game, code, scores);
    memory->steps = steps;
    return is_sure;
}
