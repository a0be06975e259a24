// A player of Three of a Crime. Table, in dealer.go, has more fields. You need not change this file.

package main

// Clue is a drawn card.
type Clue struct {
	Suspects   []string
	MatchCount int `json:"match_count"` // how many of them are in the solution
}

// View is all that you know in one game. Read it, but do not change it.
type View struct {
	Table
	Suspects        []string   // every suspect
	MatchLength     int        // how many suspects the solution has
	Clues           []Clue     // the cards drawn so far, oldest first
	PreviousGuesses [][]string // everyone's wrong guesses so far, oldest first
}

// WasGuessed says whether these suspects, in any order, have been guessed already.
func (view *View) WasGuessed(guess []string) bool {
	for _, earlier := range view.PreviousGuesses {
		if len(Without(earlier, guess...)) == 0 {
			return true
		}
	}
	return false
}

// Bot is your functions. Only MakeGuess is required.
type Bot struct {
	// It is your turn: name view.MatchLength distinct suspects.
	MakeGuess func(view *View) []string
	// A game begins: forget the last one.
	GameStart func(view *View)
	// The game is over.
	GameEnd func(view *View)
}

// Play plays until the dealer is done.
func Play(bot Bot) {
	view := &View{}
	wireConverse("three-of-a-crime", &view.Table, func(kind string, message wireMessage) wireReply {
		switch kind {
		case "game_start":
			view.Suspects = wireField(message, "base_suspects", []string{})
			view.MatchLength = wireField(message, "match_length", 0)
			view.readPublicFacts(message)
			if bot.GameStart != nil {
				bot.GameStart(view)
			}
		case "make_guess":
			view.readPublicFacts(message)
			return wireReply{"suspects": bot.MakeGuess(view)}
		case "game_end":
			if bot.GameEnd != nil {
				bot.GameEnd(view)
			}
		}
		return nil
	})
}

func (view *View) readPublicFacts(message wireMessage) {
	view.Clues = wireField(message, "cards", []Clue{})
	view.PreviousGuesses = wireField(message, "previous_guesses", [][]string{})
}
