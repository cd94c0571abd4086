(define-storyline tale :on-activate (forge))
(define-quest (tale forge) :on-activate T
  (dig :condition (<= 2 (item-count 'item:ore)))
  (chat :on-activate T
    (:interaction a :interactable smith "| Ore?")
    (:interaction b :interactable cook "| Soup?")))
