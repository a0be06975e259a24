// A player of Cluedo. Table, in dealer.go, has more fields. You need not change this file.

package main

// NoCard stands for a card that was not shown, or not to you.
const NoCard = 0

// Move is what Ask and Guess give.
type Move struct {
	reply wireReply
}

// Ask is a move: ask one of the opponents to show one of the cards.
func Ask(opponent int, cards []int) Move {
	return Move{wireReply{"ask": opponent, "cards": cards}}
}

// Guess is a move: name the hidden cards, and leave the game.
func Guess(cards []int) Move {
	return Move{wireReply{"guess": cards}}
}

// Turn is a question, and what came of it.
type Turn struct {
	Asker int
	Asked int
	Cards []int
	Shown bool // whether the seat that was asked holds any of them
	Card  int  // NoCard unless you showed it or were shown it
}

// View is all that you know in one game. Read it, but do not change it.
type View struct {
	Table
	NumCards       int    // the cards are the numbers from 1 to this
	Hidden         int    // how many cards the solution has
	CardsPerPlayer int    // how many cards each seat holds
	Hand           []int  // your cards
	Unseen         []int  // those that you have seen in no hand; the hidden ones are among them
	Turns          []Turn // everyone's questions so far, oldest first
}

// Bot is your functions. Only MakeMove is required.
type Bot struct {
	// It is your turn: return Ask(seat, cards) or Guess(cards).
	MakeMove func(view *View) Move
	// Choose which of the options, the listed cards that you hold, to show. There are several.
	Show func(view *View, asker int, cards []int, options []int) int
	// You are alone or the rounds are used up: name the hidden cards.
	ForcedGuess func(view *View) []int
	// A game begins: forget the last one.
	GameStart func(view *View)
	// A question has been answered, yours or another seat's.
	TurnEnd func(view *View, turn Turn)
	// Another seat has left, and its hand is public.
	PlayerExit func(view *View, seat int, hand []int)
	// The game is over.
	GameEnd func(view *View)
}

// Play plays until the dealer is done.
func Play(bot Bot) {
	view := &View{}
	wireConverse("cluedo", &view.Table, func(kind string, message wireMessage) wireReply {
		switch kind {
		case "game_start":
			view.begin(message)
			if bot.GameStart != nil {
				bot.GameStart(view)
			}
		case "make_move":
			return bot.MakeMove(view).reply
		case "forced_guess":
			if bot.ForcedGuess != nil {
				return Guess(bot.ForcedGuess(view)).reply
			}
			return Guess(Sample(view.Unseen, view.Hidden)).reply
		case "question":
			return wireReply{"card": bot.choose(view, message)}
		case "answer", "other_question":
			turn := view.record(message)
			if bot.TurnEnd != nil {
				bot.TurnEnd(view, turn)
			}
		case "player_exit":
			hand := wireField(message, "hand", []int{})
			view.Unseen = Without(view.Unseen, hand...)
			if bot.PlayerExit != nil {
				bot.PlayerExit(view, wireField(message, "seat", 0), hand)
			}
		case "game_end":
			if bot.GameEnd != nil {
				bot.GameEnd(view)
			}
		}
		return nil
	})
}

func (view *View) begin(start wireMessage) {
	*view = View{
		Table:          view.Table,
		NumCards:       wireField(start, "num_cards", 0),
		Hidden:         wireField(start, "hidden", 0),
		CardsPerPlayer: wireField(start, "cards_per_player", 0),
		Hand:           wireField(start, "hand", []int{}),
	}
	for card := 1; card <= view.NumCards; card++ {
		if !Contains(view.Hand, card) {
			view.Unseen = append(view.Unseen, card)
		}
	}
}

func (view *View) record(notice wireMessage) Turn {
	turn := Turn{
		Asker: wireField(notice, "asker", view.Seat),
		Asked: wireField(notice, "asked", 0),
		Cards: wireField(notice, "cards", []int{}),
		Card:  wireField(notice, "card", NoCard),
	}
	turn.Shown = wireField(notice, "shown", turn.Card != NoCard)
	view.Unseen = Without(view.Unseen, turn.Card)
	view.Turns = append(view.Turns, turn)
	return turn
}

func (bot Bot) choose(view *View, question wireMessage) int {
	options := wireField(question, "options", []int{})
	if len(options) == 0 {
		return NoCard
	}
	if len(options) == 1 || bot.Show == nil {
		return Pick(options)
	}
	asker := wireField(question, "asker", 0)
	return bot.Show(view, asker, wireField(question, "cards", []int{}), options)
}
