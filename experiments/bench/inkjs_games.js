// Plays a compiled ink story in inkjs with uniformly random choices, and prints one line of JSON.
//
// usage: node inkjs_games.js STORY.json MAX_CHOICES CPU_SECONDS     with inkjs on NODE_PATH
//
// inkjs is given every advantage: nothing is recorded, and neither loading the story nor the
// first second of play, in which the JavaScript is still being compiled, is timed.
const fs = require("fs");
const { Story } = require("inkjs");

const [path, maxChoices, seconds] = process.argv.slice(2);
const story = new Story(fs.readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
story.allowExternalFunctionFallbacks = true;
story.onError = () => {}; // Running out of content ends a game, and not the benchmark.

function playGame() {
    story.ResetState();
    story.state.storySeed = Math.floor(Math.random() * 100);
    for (let made = 0; ; made++) {
        while (story.canContinue) story.Continue();
        const offered = story.currentChoices.length;
        if (!offered || made === Number(maxChoices)) return made;
        story.ChooseChoiceIndex(Math.floor(Math.random() * offered));
    }
}

function playFor(cpuSeconds) {
    const began = process.cpuUsage();
    const played = { games: 0, choices: 0, seconds: 0 };
    while (played.seconds < cpuSeconds) {
        played.choices += playGame();
        played.games++;
        const { user, system } = process.cpuUsage(began);
        played.seconds = (user + system) / 1e6;
    }
    return played;
}

playFor(1);
console.log(JSON.stringify(playFor(Number(seconds))));
