// A bot for Three of a Crime. game.go says all that `view` knows.
package main

func makeGuess(view *View) []string {
	// YOUR IDEAS GO HERE. For now it makes any guess that nobody has made.
	// Call WantNotebook() before Play for view.Notebook.Chance(card).
	// Look at view.Clues. fmt.Println shows with --verbose.
	for {
		guess := Sample(view.Suspects, view.MatchLength)
		if !view.WasGuessed(guess) {
			return guess
		}
	}
}

func main() {
	Play(Bot{MakeGuess: makeGuess})
}
