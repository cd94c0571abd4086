story_order: [active-p mine, complete-p mine]
