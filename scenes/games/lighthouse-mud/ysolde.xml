<?xml version="1.0" encoding="UTF-8"?>
<!-- The older form of dialogue: a tree with no ids. -->
<dialog>
  <emote>bites through a length of twine.</emote>
  <choice option="Any news?">
    <answer>
      <say>Of the sea, or of the land?</say>
      <choice option="The sea" return="true">
        <answer><say>The grain boat is due, and the lighthouse is dark. Go up and ask why.</say></answer>
      </choice>
      <choice option="The land">
        <youSay>I have had enough of the sea.</youSay>
        <answer><say>It is where it was.</say></answer>
      </choice>
    </answer>
  </choice>
  <outro><emote>goes back to her net.</emote></outro>
</dialog>
