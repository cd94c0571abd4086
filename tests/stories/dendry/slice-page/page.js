(function () {
  var ui;
  var SIDES = 4;
  function below(n) { return Math.floor(Math.random() * n); }
  window.dendryModifyUI = function (dendryUI) { ui = dendryUI; };
  window.rollDie = function () { return below(SIDES) + 1; };
  window.pay = function (coins) { window.dendryUI.dendryEngine.state.qualities.gold = coins; };
  window.updateSidebar = function () { ui.refresh(); $('#stats').empty(); };
  window.onload = function () { window.dendryUI.dendryEngine.goToScene('root'); };
}());
