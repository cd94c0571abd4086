(define-storyline tale :on-activate (inn))
(define-quest (tale inn) :on-activate T
  (chat :on-activate T :condition all-complete
    (:interaction ale :interactable host :title "The ale." "| Brown.")
    (:interaction bed :interactable host :title "A bed." "| Full up." )))
