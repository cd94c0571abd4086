(quest:define-storyline tale :variables (paid) :on-activate (forge))
(quest:define-quest (tale forge)
  :on-activate (errand)
  (errand
   :condition (var 'paid)
   :on-activate T
   :on-complete (reward)
   (:interaction ask :interactable smith :repeatable T))
  (reward
   :condition all-complete
   :on-activate (pay)
   (:action pay (store 'item:coin 5))))
