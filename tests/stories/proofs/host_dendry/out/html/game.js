window.cheat = function() { window.dendryUI.dendryEngine.state.qualities.gold = 2; };
