<dialog>
  <say>Well?</say>
  <choice option="Wares">
    <youSay>What do you sell?</youSay>
    <answer>
      <say>Iron.</say>
      <choice option="Nails"><answer><say>A penny.</say><outro><say>Each.</say></outro></answer></choice>
      <choice option="Swords" return="true"><answer><say>Not to you.</say></answer></choice>
      <outro><say>Suit yourself.</say></outro>
    </answer>
  </choice>
  <choice option="Wait"/>
  <outro><emote>hammers on.</emote></outro>
</dialog>
# expect responses[Leave].chosen = games
# expect responses[Nails].chosen / responses[Nails].offered ~ 1/3
# run: play game
# input: 2, 1, 1, 2, 1, 3, 3
# expect text: What do you sell?
# expect text: A penny.
# expect text: Each.
# expect text: Not to you.
# expect text: Iron.
# expect text: Suit yourself.
# expect text: smith hammers on.
