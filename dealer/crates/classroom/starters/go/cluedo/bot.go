// A bot for Cluedo. game.go says all that `view` knows and what else a Bot can do.
package main

func makeMove(view *View) Move {
	// YOUR IDEAS GO HERE. For now it asks anyone about all the cards that it has not seen.
	// Call WantNotebook() before Play for view.Notebook.Chance(card).
	// Look at view.Turns to learn from others. fmt.Println shows with --verbose.
	if len(view.Unseen) == view.Hidden {
		return Guess(view.Unseen)
	}
	return Ask(Pick(view.Opponents), view.Unseen)
}

func main() {
	Play(Bot{MakeMove: makeMove})
}
