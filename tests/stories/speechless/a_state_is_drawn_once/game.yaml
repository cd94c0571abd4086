name: a state is drawn once
