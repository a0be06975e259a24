// A bot for Clue. game.go says all that `view` knows and what else a Bot can do.
package main

func suggest(view *View) Suggestion {
	// YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
	// Call WantNotebook() before Play for view.Notebook.Chance(card).
	// Look at view.Turns to learn from others. fmt.Println shows with --verbose.
	return Suggestion{
		Person:   Pick(view.Unseen.Person),
		Weapon:   Pick(view.Unseen.Weapon),
		Location: Pick(view.Unseen.Location),
	}
}

func mayAccuse(view *View) *Accusation {
	// nil passes. A wrong accusation puts you out, so for now it waits until nobody refutes.
	return view.Unrefuted
}

func main() {
	Play(Bot{Suggest: suggest, MayAccuse: mayAccuse})
}
