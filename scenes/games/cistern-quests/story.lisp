(quest:define-storyline oasis
  :variables (boasted)
  :on-activate (cistern))

(define-sequence-quest (oasis cistern)
  :title "The dry cistern"
  (:interact (warden))
  (:go-to (sluice))
  (:complete (rats) "| Something is nesting in the gate.")
  (:eval
   :on-complete (washer)
   (store 'item:old-washer)))

(quest:define-quest (oasis washer)
  :title "A washer for the sluice"
  :variables (offended)
  :on-activate (bargain)
  (bargain
   :invariant (not offended)
   :condition (have 'item:washer)
   :on-activate T
   :on-complete (report)
   (:interaction ask :interactable tinker :title "About a washer." :repeatable T)
   (:interaction gossip :interactable tinker :title "Any news?"))
  (report
   :condition all-complete
   :on-activate T
   (:interaction done :interactable warden)))
