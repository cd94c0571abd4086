name: mistakes in forms
