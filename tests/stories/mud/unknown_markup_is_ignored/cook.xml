<Dialogue xmlns="urn:example">
  <greet mood="sour"> # expect warning: no attribute "mood"
    <first><SAY>Very <b>hot</b> soup.</SAY></first> # expect warning: <b> has no meaning inside <say>
  </greet>
  <outro>Bye. # expect warning: text directly inside <outro>
    <flag set="x"><say>Hidden.</say></flag> # expect warning: <flag> has no meaning
  </outro>
</Dialogue>
# expect text: Very hot soup.
# expect no text: Hidden.
