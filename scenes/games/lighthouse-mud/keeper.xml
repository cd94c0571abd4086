<?xml version="1.0" encoding="UTF-8"?>
<dialogue>
  <greet>
    <first><say>Two hundred steps, and you climbed them all to see a cold lamp.</say></first>
    <later><emote>looks up from the logbook.</emote></later>
  </greet>
  <root topics="yes">
    <choice option="The lamp" jump="lamp"><say>What does it need?</say></choice>
    <choice option="The logbook" jump="log"/>
  </root>
  <nodes>
    <node id="lamp">
      <say>Oil, and a dry wick. Three herring make a flask, if the press is in the mood.</say>
    </node>
    <node id="log">
      <say>Every ship since my grandmother's day.</say>
      <choice option="Ask about the torn page" jump="wreck"/>
      <choice option="Admire the handwriting"/>
    </node>
    <node id="wreck">
      <emote>closes the book.</emote>
      <say>That was the other night the lamp was out.</say>
    </node>
  </nodes>
  <outro><say>Keep a hand on the rail.</say></outro>
</dialogue>
