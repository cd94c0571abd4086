
<?xml version="1.0"?>
<dialogue>
  <outro><say>Bye.
  </outro> # expect error: the <say> on line 4 is still open
</dialogue>
