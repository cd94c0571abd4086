story_order: [complete-p first, complete-p second, complete-p third]
