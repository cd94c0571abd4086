(function() {
  function pay() {
    var all = window.dendryUI.dendryEngine.state.qualities;
    all.n += 1;
  }
  window.payDay = function() { pay(); };
  window.showGold = function() { document.title = dendryUI.dendryEngine.state.qualities.n; };
}());
