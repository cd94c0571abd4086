/* Random small games in the languages other than OSL, on which the engines, threads and replays
 * must all agree, and no proof be belied. GENERATED_GAMES=1000 tries more of them. */
#include "tests/support/agreement.h"
#include "tests/support/books.h"
#include "tests/support/grammar.h"
#include "tests/support/support.h"

enum { USUAL_GAMES = 16, PLAYS = 100, REPLAYS = 4, DEEPEST = 4, MOST_FILES = 5 };

typedef struct {
    const Production *rules;
    const char *files[MOST_FILES][2]; /* name and form */
} Tongue;

static const Production CONV_RULES[] = {
    {'V', 6, "sad|rich|gate|visited|ada.rich|bo.sad"},
    {'W', 4, "sad|rich|ada.sad|bo.rich"},
    {'C', 2, "$V|not $V|$C and $C|($C or $C)|not ($C)"},
    {'S', 3,
     ": Line $#.|set $W $C|hero: Word $#.|set gate false|$S\n$S|if $C\n$S\nendif|"
     "if $C\n$S\nelse\n$S\nendif|if $C\ngo-label done\nendif"},
    {'B', 2, "$S|$S\ngo-label ask|$S\n$M|$M\n$S"},
    {'O', 1, "-> Say $#.$(\n$B$)|$O\n$O|if $C\n-> Ask $#.$(\n$S$)\nendif"},
    {'M', 1, "-> Nod $#.\n$O\n->"},
    {'D', 1, "declare sad false\ndeclare rich true\n$S\nlabel ask\n$M\n$S\nlabel done\n: Bye.\n"},
};
static const Tongue CONV = {CONV_RULES,
                            {{"ada.conv.txt", "$D"},
                             {"bo.conv.txt", "$D"},
                             {"game.yaml", "calendar: {turns: 5}\nconv: {gates: {ada: [bo]}}\n"}}};

static const Production SPEECHLESS_RULES[] = {
    {'K', 4, "1|2|3|5"},
    {'V', 2, "(var 'fare)|(var 'debt)"},
    {'N', 4,
     "$K|$V|(random 4)|(item-count 'item:coin)|(+ $N $N)|(- $N $K)|(min $N $N)|(mod $N 3)|"
     "(if $C $N $N)|(/ $N $N)"},
    {'C', 5,
     "(var 'met)|(< $V $K)|(have 'item:coin $K)|(high-tide-p)|(complete-p 'errand)|(= $N $N)|"
     "(>= $N $N)|(not $C)|(and $C $C)|(or $C $C)"},
    {'E', 3,
     "(incf $V)|(store 'item:coin $K)|(setf (var 'met) T)|(setf $V $N)|(decf $V $N)|"
     "(when (have 'item:coin) (retrieve 'item:coin))|(unless $C $E)|(setf (var 'met) $C)"},
    {'S', 2,
     "` Line $#.|!! eval $E|` [$C Yes`No] {$V} [? a`b].|$S\n$S|$S\n$S|? $C$[\n$S$)|"
     "? $C$[\n$S$)\n`?$[\n$S$)|? $C$[\n< done$)|$M\n` So $#."},
    {'O', 2, "- Say $#.$(\n$S$)|- [$C Dare $#.`]$(\n$S\n< ask$)|$O\n$O"},
    {'M', 1, "- Nod $#.$(\n` Hm.$)\n$O"},
    {'D', 1, "~ ada\n$S\n! label ask\n$M\n$S\n! label done\n` Bye.\n"},
};
static const Tongue SPEECHLESS = {
    SPEECHLESS_RULES,
    {{"ada.spess", "$D"},
     {"bo.spess", "$D"},
     {"game.yaml", "calendar: {turns: 5}\nvariables: {fare: 2, debt: 0}\n"}}};

static const Tongue QUESTS = {
    SPEECHLESS_RULES,
    {{"errand.spess",
      "# first/ask\n$D\n# second/gossip\n~ bo\n` News.\n! eval $E\n- More.\n  ! eval $E\n- No.\n"},
     {"story.lisp",
      "(quest:define-storyline town :variables ((fare 2) (debt 0) met) :on-activate (errand))\n"
      "(quest:define-quest (town errand) :title \"Errand\" :on-activate (first)\n"
      "  (first :invariant (< $V 6) :condition (and (var 'met) $C) :on-activate T :on-complete "
      "(second)\n"
      "   (:interaction ask :interactable ada :repeatable T)\n"
      "   (:action pay $E))\n"
      "  (second :condition all-complete :on-activate T\n"
      "   (:interaction gossip :interactable bo)))\n"},
     {"game.yaml", "calendar: {turns: 6}\n"}}};

static const Production MUD_RULES[] = {
    {'J', 3, "a|b|c"},
    {'K', 3, "1|2|3"},
    {'Y', 2, "yes|no"},
    {'T', 2, "<say>Line $#.</say>|<emote>nods $#.</emote>|$T$T"},
    {'O', 2, "<choice option='Say $#' jump='$J'/>|<choice option='Ask $#'>$T</choice>|$O$O"},
    {'N', 2, "$T|$T<choice option='Leave $#'/>$O"},
    {'D', 1,
     "<dialogue><greet><first>$T</first><later>$T</later></greet><root topics='$Y'>$O$O</root>"
     "<nodes><node id='a'>$N</node><node id='b'>$N</node><node id='c'>$N</node></nodes>"
     "<outro>$T</outro></dialogue>"},
    {'A', 3, "finish:1|finish:2|finish:3|start,finish:1"},
    {'E', 2,
     "<onEvent entType='MOBILE' entity='1/1/ada' type='DIALOGUE' subid='$J' action='$A'/>|"
     "<onEvent entType='MOBILE' entity='1/1/bo' type='DIALOGUE' subid='$J' action='$A'/>|"
     "<onEvent entType='ITEM' entity='1/1/press' type='USE' subid='oil' action='$A'/>|$E$E"},
};
static const Tongue MUD = {
    MUD_RULES,
    {{"ada.xml", "$D"},
     {"bo.xml", "$D"},
     {"quests.xml",
      "<quests><quest id='lamp' name='Lamp'><register>"
      "<onEvent entType='MOBILE' entity='1/1/ada' type='DIALOGUE' action='start'/>$E$E$E"
      "</register><stages><stage id='1' next='2'/><stage id='2'/><stage id='3' requires='2'/>"
      "</stages></quest></quests>"},
     {"items.xml",
      "<items><item id='1/1/pier'><farming kind='fish'><yield item='herring' weight='$K'/>"
      "<yield weight='$K'/></farming></item><item id='1/1/press'><transform><recipe result='oil'>"
      "<ingredient item='herring' count='$K'/></recipe></transform></item></items>"},
     {"game.yaml", "calendar: {turns: 12}\nmud: {strict: $Y}\n"}}};

static const Production JAM_RULES[] = {
    {'K', 3, "1|2|5"},
    {'S', 2, "Ada: Line $#.|Bo: 0: Word $#.|$S\nAnd $#.|$S\n$S"},
    {'L', 3, "end|[mid, end]|{gate: $K, mid: $K, end: $K}"},
};
static const Tongue JAM = {
    JAM_RULES,
    {{"gate.narrative.txt", "$S\n"},
     {"mid.narrative.txt", "$S\n"},
     {"end.narrative.txt", "$S\n"},
     {"game.yaml", "start: gate\ntrack: [Seen(mid)]\njam:\n  links: {gate: $L, mid: $L}\n"}}};

/* As ink's compiler writes it. */
static const Production INK_RULES[] = {
    {'K', 5, "0|1|2|-3|0.5"},
    {'V', 2, "\"gold\"|\"fame\""},
    {'O', 10, "\"+\"|\"-\"|\"*\"|\"%\"|\"/\"|\"MIN\"|\"<\"|\"==\"|\"&&\"|\">=\""},
    {'N', 4,
     "$K|{\"VAR?\":$V}|1,6,\"rnd\"|{\"CNT?\":\"hub\"}|$N,$N,$O|$N,$N,$O|$N,\"!\"|\"turn\"|"
     "$N,{\"f()\":\"twice\"}"},
    {'S', 2,
     "\"^Line $#.\",\"\\n\"|\"ev\",$N,\"/ev\",{\"VAR=\":$V,\"re\":true}|"
     "\"ev\",$N,\"out\",\"/ev\",\"<>\"|$S,$S|\"ev\",$N,\"/ev\",{\"->\":\"last\",\"c\":true}|"
     "{\"->t->\":\"aside\"}"},
    {'G', 2, "{\"->\":\"hub\"}|{\"->\":\"last\"}|{\"->\":\"hub\"}"},
    {'F', 2, "5|21"},
    {'L', 1, "\"ev\",\"str\",\"^Say $#.\",\"/str\""},
};
static const Tongue INK = {
    INK_RULES,
    {{"story.ink.json",
      "{\"inkVersion\":21,\"root\":[[{\"->\":\"hub\"},null],\"done\",{"
      "\"hub\":[[$L,$N,\"/ev\",{\"*\":\".^.c-0\",\"flg\":$F},"
      "$L,$N,\"/ev\",{\"*\":\".^.c-1\",\"flg\":$F},$L,\"/ev\",{\"*\":\".^.c-2\",\"flg\":4},"
      "{\"c-0\":[$S,$G,{\"#f\":5}],\"c-1\":[$S,$G,{\"#f\":5}],\"c-2\":[$S,$S,$G,{\"#f\":5}]}],"
      "{\"#f\":1}],\"last\":[\"^Bye.\",\"\\n\",\"end\",null],"
      "\"aside\":[\"^Hm.\",\"\\n\",\"ev\",\"void\",\"/ev\",\"->->\",null],"
      "\"twice\":[{\"temp=\":\"n\"},\"ev\",{\"VAR?\":\"n\"},2,\"*\",\"/ev\",\"~ret\",null],"
      "\"global "
      "decl\":[\"ev\",$K,{\"VAR=\":\"gold\"},1,{\"VAR=\":\"fame\"},\"/ev\",\"end\",null]}],"
      "\"listDefs\":{}}"}}};

static const Production DENDRY_RULES[] = {
    {'K', 5, "0|1|2|-3|0.5"},
    {'V', 3, "gold|fame|luck"},
    {'N', 3, "$K|$V|@hall|$N + $N|$N - $N|($N) * $K|$N / $V|$N % 3"},
    {'C', 4, "$V|$V < $K|mood = \"glad\"|met = true|$N = $N|$N >= $N|not ($C)|$C and $C|$C or $C"},
    {'W', 4, "$V += $K|$V = $N|mood = \"glad\"|mood = \"sour\"|met = $C|$V *= $N"},
    {'A', 1, "$W|$W|$W if $C|$W if $C else $W|if $C then $W|$A; $A"},
    {'X', 3,
     "$K|Q.$V|Math.random()|($X + $X)|($X * $X)|Math.round($X)|Math.min($X, $X)|"
     "($X > $X ? $X : $X)|(Q.$V `` $X)"},
    {'J', 2,
     "Q.$V = $X;|Q.$V++;|$J $J|if ($X < $X) { $J } else { $J }|"
     "for (const name of ['gold', 'fame']) Q[name] += $X;|if (Q.met) Q.unset.key = 1;"},
    {'E', 2, "$A|{! $J !}|$A {! $J !} $A"},
    {'P', 7,
     "view-if: $C|choose-if: $C|priority: 2|frequency: 300|max-visits: 2|order: -1|"
     "on-departure: $E"},
    {'G', 5, "hall|hand|hall; hand|hand if $C; root.end if $C; hall|hall if $C"},
    {'S', 1,
     "title: Card $#\ntags: card\nis-card: true\n$P\non-arrival: $E\ngo-to: $G\n\n"
     "Line $#[? if $C : , with [+ $V +]?].\n"},
};
static const Tongue DENDRY = {
    DENDRY_RULES,
    {{"info.dry", "title: Grown\nauthor: A grammar\n"},
     {"root.scene.dry",
      "on-arrival: gold = 2; fame += 1\ngo-to: hall\n\n"
      "@hall\ncount-visits-max: 3\nmax-choices: 3\n\n- #card\n- @hand: Deal.\n- @try: Try.\n\n"
      "@try\ncheck-quality: gold\nbroad-difficulty: 4\ncheck-success-go-to: end\n"
      "check-failure-go-to: hall\n\n"
      "@hand\nis-hand: true\nmax-cards: 2\n\n- @deck\n- @leave\n\n"
      "@deck\ntitle: Deck\nis-deck: true\n\n- #card\n\n"
      "@leave\ntitle: Leave\nis-pinned-card: true\ngo-to: hall\n\n"
      "@a\n$S\n@b\n$S\n@c\n$S\n@d\n$S\n@end\ngame-over: true\n"},
     {"luck.quality.dry", "name: Luck\ninitial: 1\nmin: -2\nmax: 5\n"},
     {"game.yaml", "track: [gold, fame]\n"}}};

static const Production YARN_RULES[] = {
    {'K', 5, "0|1|2|-3|0.1"},
    {'V', 2, "$$gold|$$fame"},
    {'T', 3, "Hall|Card|Aside"},
    {'N', 4,
     "$K|$V|dice(3)|visited_count(\"$T\")|$N + $N|$N - $N|($N) * $K|$N / $V|($N) % 3|round($N)|"
     "min($N, $N)|random_range(1, 4)"},
    {'C', 5,
     "$$met|$$rich|$V < $K|$$mood == .Glad|visited(\"$T\")|$N >= $N|$N == $N|not ($C)|$C and $C|"
     "($C or $C)|($C xor $C)|has_any_content(\"Card\")|is_raining()"},
    {'G', 4, "| <<if $C>>| <<once>>| <<once if $C>>"},
    {'L', 3, "Ada: Line $#.$G|[b]Word[/b] $# {$N}.$G|Aside $#.$G #sad"},
    {'P', 4,
     "$L|<<set $V += $N>>|<<set $$met to $C>>|<<set $$mood = .Sour>>|<<wave {$N}>>|$P\n$P|"
     "<<if $C>>\n$P\n<<elseif $C>>\n$P\n<<else>>\n$P\n<<endif>>|"
     "<<once if $C>>\n$P\n<<else>>\n$P\n<<endonce>>|=> $L$(\n$P$)\n=> $L|"
     "<<if $C>>\n<<return>>\n<<endif>>"},
    {'S', 2, "$P|<<detour Aside>>|$S\n$S|$O\nSo $#.|<<if $C>>\n<<stop>>\n<<endif>>"},
    {'O', 2, "-> Say $#.$G|-> Ask $#.$G$(\n$S$)|$O\n$O"},
    {'W', 4, "always|once|once if $C|$C"},
    {'Y', 4, "first|best|best_least_recently_viewed|random_best_least_recently_viewed"},
    {'M', 1, "title: Card\nwhen: $W\n---\n$S\n===\n"},
};
static const Tongue YARN = {
    YARN_RULES,
    {{"hall.yarn", "title: Start\n---\n<<enum Mood>>\n<<case Glad>>\n<<case Sour>>\n<<endenum>>\n"
                   "<<declare $$gold = 2>>\n<<declare $$fame = 1>>\n<<declare $$met = false>>\n"
                   "<<declare $$mood = Mood.Glad>>\n<<declare $$rich = $$gold > 2>>\n"
                   "<<set $$gold += 1>>\n<<jump Hall>>\n===\n"
                   "title: Hall\n---\n$O\n-> Draw.\n  <<detour Card>>\n  <<jump Hall>>\n"
                   "-> Leave.\n  <<jump Card>>\n===\ntitle: Aside\n---\n$P\n===\n"},
     {"cards.yarn", "$M$M$M"},
     {"game.yaml", "track: [gold, fame]\nyarn: {saliency: $Y}\n"}}};

static char *fault_of(const Tongue *tongue, uint64_t seed, Totals *totals, int *flows) {
    static const char *const CHOOSERS[] = {"random", "curious", "30% first, 70% random"};
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Options) options = options_new();
    g_autoptr(GString) shown = g_string_new(NULL);
    for (int i = 0; i < MOST_FILES && tongue->files[i][0]; i++) {
        const char *name = tongue->files[i][0];
        Growing growing = {tongue->rules, seed * MOST_FILES + (uint64_t)i, DEEPEST, false};
        g_autofree char *text = grammar_grow(growing, tongue->files[i][1]);
        sources_add(sources, SOURCE_GAME, name, name, text);
        g_string_append_printf(shown, "==> %s <==\n%s\n", name, text);
    }
    g_free(options->chooser);
    options->chooser = g_strdup(CHOOSERS[seed % G_N_ELEMENTS(CHOOSERS)]);
    options->games = PLAYS;
    options->seed = seed;
    options->max_choices = 60;
    Scrutiny scrutiny = {.threads = 2 + (int)(seed % 4), .replays = REPLAYS};
    g_autofree char *fault = agreement_fault(sources, options, scrutiny, diagnostics, totals);
    for (guint i = 0; !fault && i < diagnostics->list->len; i++) {
        const Diagnostic *said = &g_array_index(diagnostics->list, Diagnostic, i);
        if (said->is_error) fault = g_strdup_printf("line %d: %s", said->place.line, said->message);
    }
    if (!fault) fault = books_fault(sources, options, flows);
    if (fault) fputs(shown->str, stderr);
    return fault ? g_strdup_printf("seed %d: %s", (int)seed, fault) : NULL;
}

static void all_agree(void **state) {
    const Tongue *tongue = *state;
    Totals totals = {0};
    int flows = 0;
    for (uint64_t seed = 0; seed < grammar_games_asked(USUAL_GAMES); seed++)
        assert_no_fault(fault_of(tongue, seed, &totals, &flows));
    /* Games that broke at once would show little. Scripts of the jam language have no menus. */
    assert_true(totals.broken < totals.games / 2);
    assert_true(flows > 0);
    assert_true(tongue == &JAM || totals.choices > totals.games);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        {"unholy_conversations", all_agree, NULL, NULL, (void *)&CONV},
        {"speechless", all_agree, NULL, NULL, (void *)&SPEECHLESS},
        {"speechless_quests", all_agree, NULL, NULL, (void *)&QUESTS},
        {"graphicmud", all_agree, NULL, NULL, (void *)&MUD},
        {"jam", all_agree, NULL, NULL, (void *)&JAM},
        {"dendry", all_agree, NULL, NULL, (void *)&DENDRY},
        {"yarn", all_agree, NULL, NULL, (void *)&YARN},
        {"ink", all_agree, NULL, NULL, (void *)&INK}};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
