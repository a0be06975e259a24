// A bot for Deduction. game.go says all that `view` knows and what else a Bot can do.
package main

func accuse(view *View) Accusation {
	// YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
	// Call WantNotebook() before Play for view.Notebook.Chance(card).
	// Look at view.Turns to learn from others. fmt.Println shows with --verbose.
	return Accusation{
		Person:   Pick(view.Unseen.Person),
		Weapon:   Pick(view.Unseen.Weapon),
		Location: Pick(view.Unseen.Location),
	}
}

func main() {
	Play(Bot{Accuse: accuse})
}
