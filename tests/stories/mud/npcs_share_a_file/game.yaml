calendar: {turns: 2}
mud:
  npcs: {1/ann: chat, bo: chat.xml}
# Ann, her topic and Accept; then Bo and his topic.
# expect scenes[quests.q].p_seen ~ 1/32
# expect scenes[chat.1_ann].p_seen ~ 3/4
