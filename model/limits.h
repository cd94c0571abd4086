/* Every stated limit, with its reason. Each is far above what real content needs. */
#pragma once

enum {
    /* Reading. Past these the game is refused. */
    LIMIT_FILE_BYTES = 64 << 20,   /* a file is held in memory whole */
    LIMIT_GAME_BYTES = 256 << 20,  /* and so are all of a game's files together */
    LIMIT_YAML_VALUES = 2000000,   /* keys, values, lists and maps in one file: 100 bytes each */
    LIMIT_FILE_LINES = 3000000,    /* however short, each takes a few hundred bytes once parsed */
    LIMIT_NESTING = 200,           /* blocks, brackets and YAML are read by recursion */
    LIMIT_EXPRESSION_DEPTH = 1000, /* a chain of operators is compiled by recursion */
    LIMIT_SCENES = 200000,
    LIMIT_ENTITIES = 16384,        /* an entity's value has 16 bits for its row */
    LIMIT_SLOTS = 8 << 20,         /* 64 MB of variables and fields in each game */
    LIMIT_INSTRUCTIONS = 16 << 20, /* functions are expanded where they are used */
    LIMIT_EXPANSION = 1 << 20,     /* terms in one such use, so that doubling is caught early */
    LIMIT_PARAMS = 10000,          /* a proof keeps a bit for each, for each line that uses one */
    LIMIT_ASSUMPTIONS = 10000,     /* each result keeps a bit for each, to say which it rests on */
    LIMIT_DIE_SIDES = 1000000000,  /* a roll takes one 32-bit random number */
    LIMIT_TURNS = 1000000,
    LIMIT_CARRIED = 16,         /* variables that triggers carry to one script */
    LIMIT_VARYING_DRAWS = 100,  /* in one turn, where their number is worked out in play */
    LIMIT_DRAWS = 1000,         /* in one turn */
    LIMIT_CHOOSER_PARTS = 2000, /* each rule is matched against every response */
    LIMIT_CHOOSER_FILES = 16,   /* that name one another in a chain, so that a circle is caught */
    LIMIT_SET_BLOCKS = 65535,   /* of 32 items of one list: a set has 16 bits for its block */
    LIMIT_ROLLOUTS = 100000,
    LIMIT_STEP_THINGS = 1000,  /* in a Speechless :complete step: each can be an assumption */
    LIMIT_QUEST_PARTS = 10000, /* Speechless quests, tasks and triggers: each is several scripts */

    /* Reading GraphicMUD and the jam language. */
    LIMIT_QUEST_STAGES = 500,       /* each event is tried against each start and stage */
    LIMIT_QUEST_ACTIONS = 1000,     /* for the same reason */
    LIMIT_QUEST_STEPS = 200000,     /* an event is built anew for each node that raises it */
    LIMIT_ITEM_AMOUNT = 1000000000, /* counts stay exact however many turns add them up */
    LIMIT_LINK_TARGETS = 1000,      /* so that a link's weights add up to a die's sides at most */
    LIMIT_LINK_WEIGHT = 1000000,    /* for the same reason */
    LIMIT_POSES = 1000000,          /* of a character; a larger number is a typing mistake */

    /* Reading ink. */
    LIMIT_INK_NESTING = 1000,    /* containers are read by recursion; gathers in a row nest */
    LIMIT_INK_OBJECTS = 2 << 20, /* texts and commands: each takes some 200 bytes while loading */
    LIMIT_INK_NAME_BYTES = 1000, /* of a container or list, which is repeated in its parts' names */
    LIMIT_INK_FILES = 5000,      /* INCLUDEs are followed by recursion */
    LIMIT_INK_ARGUMENTS = 255,   /* of an external function; a larger number is damage */

    /* Compiling ink. */
    LIMIT_INK_OPERANDS = 128,  /* values waiting in one expression or call; each takes a slot */
    LIMIT_INK_STRINGS = 15,    /* strings within strings, in one function */
    LIMIT_INK_STEPS = 2 << 20, /* every variable divert is written out for every target */

    /* Reading Yarn. */
    LIMIT_YARN_TERMS = 300,       /* operators in an expression, or values in a line: each nests */
    LIMIT_YARN_CLAUSES = 500,     /* of one <<if>>, which becomes a chain of `else if` */
    LIMIT_YARN_GLOBS = 1000,      /* in a list of a project file: each is tried on every script */
    LIMIT_YARN_GLOB_BYTES = 1000, /* of one of them, for the same reason */

    /* Reading Dendry, whose own compiler stops at 500 tokens. */
    LIMIT_DRY_TOKENS = 1000, /* in one run of logic, which keeps its tree within the depth above */
    LIMIT_DRY_PROPERTIES = 100, /* of one scene or option: each is compared with those before it */
    LIMIT_DRY_ID_BYTES = 500,   /* of a section: an id is looked for within each of its parts */

    /* Rewriting a Dendry game's JavaScript. */
    LIMIT_JS_INLINED = 500000, /* terms in all, since a function is written out at each call */
    LIMIT_JS_CASES = 500,      /* in one switch, which becomes a chain of `else if` */

    /* Compiling JavaScript. Each array and object is a row of variables. */
    LIMIT_JS_ARRAY = 100,        /* members of an array that play depends on; more is a fault */
    LIMIT_JS_CROWDED_ARRAY = 32, /* the same, in a game whose code would otherwise be too large */
    LIMIT_JS_INSTANCES = 256,    /* arrays or objects from one literal in use at once; likewise */
    LIMIT_JS_KEY_NUMBER = 32,    /* a new key can hold a number found in play that is below this */
    LIMIT_JS_STRINGS = 4096,     /* that one expression is followed through; past it, any string */
    LIMIT_JS_STEPS = 8 << 20,    /* terms in one block once its loops are unrolled */
    LIMIT_JS_ARMS = 150000,      /* in all choices among the keys, objects or strings of a value */
    LIMIT_JS_CELLS =
        400000, /* variables and members that the analysis follows; a field takes two */
    LIMIT_JS_SET_MEMBERS = 24000000, /* in all the sets of values that the analysis makes */
    LIMIT_JS_ROUNDS = 200, /* of analysis over the whole game; real games need about ten */

    /* Looking for menus that can be empty. Past these the check says nothing. */
    LIMIT_FLOW_UNKNOWNS = 48,  /* values followed for one menu; each takes a byte in every state */
    LIMIT_FLOW_MOVES = 100000, /* steps for one menu, since every command waits for the check */
    LIMIT_FLOW_ALL_MOVES = 1000000, /* for the whole game */

    /* Playing. Past these a game has the outcome `limit`. */
    LIMIT_STEPS = 2000000,    /* rounds of loops in one turn */
    LIMIT_SCRIPTS = 20000,    /* scripts run in one turn */
    LIMIT_JUMPS = 20000,      /* back or into a script, in one turn with no choice between them */
    LIMIT_RUN_DEPTH = 1000,   /* scripts waiting for one that they ran */
    LIMIT_LAPS = 200000,      /* diverts back, and calls, with no choice between them */
    LIMIT_CALL_DEPTH = 10000, /* tunnels and recursive calls that have yet to return */
    LIMIT_STACK = 1 << 19,    /* values in those calls, or in the copies that a menu keeps */
    LIMIT_TRIGGERS = 4096,    /* waiting at once */
    LIMIT_OFFERS = 1024,      /* responses in one menu */
    LIMIT_LIST_LENGTH = 65536,
    LIMIT_STRING_BYTES = 65536,
    LIMIT_HEAP_BYTES = 4 << 20, /* lists and strings in use at once */

    /* Recording. */
    LIMIT_ROWS = 100000, /* games that get a row of their own in the results */
    LIMIT_CELLS = 20000, /* tracked values times points; past it points are thinned */
    /* Tracked values are sampled after each of the first so many choices, and ever more thinly
     * after that (catalog_add_later_points), because every point adds to the cost of every game. */
    LIMIT_CHOICE_POINTS = 500,
    LIMIT_CLOCK = 1000000, /* the last time at which a story's own clock can have a point */
    /* The most expressions in the manifest's `track`. Variables that are tracked by default do not
     * count. Measures and goals also use this number in their random key, so changing it would
     * change their results. */
    LIMIT_TRACKED = 1000,
    LIMIT_GENERATIONS = 100, /* each has a count for every scene; later ones are only played */
    LIMIT_CAREER = 1000, /* games in one career: a round keeps a row for each game of 32 careers */
    LIMIT_PERSONAS = 16, /* each has a tally of its own */
};

/* Sums of tracked values have room for this many games. */
#define LIMIT_GAMES 4000000000LL
