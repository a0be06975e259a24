// A player of Deduction. Table, in dealer.go, has more fields. You need not change this file.

package main

// Nobody is the refuter of an accusation that no seat could refute.
const Nobody = -1

// Accusation is one card of each category.
type Accusation struct {
	Person   string `json:"person"`
	Weapon   string `json:"weapon"`
	Location string `json:"location"`
}

// Cards gives the person, the weapon and the location.
func (named Accusation) Cards() []string {
	return []string{named.Person, named.Weapon, named.Location}
}

// Deck is cards by category.
type Deck struct {
	Person   []string
	Weapon   []string
	Location []string
}

// Turn is an accusation, and what came of it. The seats between the accuser and the refuter hold
// none of its cards.
type Turn struct {
	Accuser    int
	Accusation Accusation
	Refuter    int    // or Nobody
	Card       string // empty unless you showed it or were shown it
}

// View is all that you know in one game. Read it, but do not change it.
type View struct {
	Table
	Deck      Deck     // every card
	Unseen    Deck     // those that you neither hold nor have been shown
	Hand      []string // your cards
	HandSizes []int    // how many cards each seat holds
	Turns     []Turn   // everyone's so far, oldest first
}

// Bot is your functions. Only Accuse is required.
type Bot struct {
	// It is your turn: name a person, a weapon and a location.
	Accuse func(view *View) Accusation
	// Choose which of the options, the named cards that you hold, to show. There are 2 or 3.
	Show func(view *View, accuser int, accusation Accusation, options []string) string
	// The rounds are used up: name the solution. Without this, Accuse does.
	ForcedGuess func(view *View) Accusation
	// A game begins: forget the last one.
	GameStart func(view *View)
	// A turn is over, yours or another seat's.
	TurnEnd func(view *View, turn Turn)
	// The game is over.
	GameEnd func(view *View)
}

// Play plays until the dealer is done.
func Play(bot Bot) {
	view := &View{}
	wireConverse("deduction", &view.Table, func(kind string, message wireMessage) wireReply {
		switch kind {
		case "game_start":
			deck := wireField(message, "deck", Deck{})
			*view = View{Table: view.Table, Deck: deck, Unseen: deck}
			view.Hand = wireField(message, "hand", []string{})
			view.HandSizes = wireField(message, "hand_sizes", []int{})
			view.see(view.Hand...)
			if bot.GameStart != nil {
				bot.GameStart(view)
			}
		case "make_accusation", "forced_guess":
			accuse := bot.Accuse
			if kind == "forced_guess" && bot.ForcedGuess != nil {
				accuse = bot.ForcedGuess
			}
			named := accuse(view)
			return wireReply{"person": named.Person, "weapon": named.Weapon, "location": named.Location}
		case "check_accusation":
			return wireReply{"card": bot.choose(view, message)}
		case "refuted", "other_accusation":
			turn := Turn{
				Accuser:    wireField(message, "accuser", view.Seat),
				Accusation: wireField(message, "accusation", Accusation{}),
				Refuter:    wireField(message, "refuter", Nobody),
				Card:       wireField(message, "card", ""),
			}
			view.see(turn.Card)
			view.Turns = append(view.Turns, turn)
			if bot.TurnEnd != nil {
				bot.TurnEnd(view, turn)
			}
		case "game_end":
			if bot.GameEnd != nil {
				bot.GameEnd(view)
			}
		}
		return nil
	})
}

func (view *View) see(cards ...string) {
	view.Unseen.Person = Without(view.Unseen.Person, cards...)
	view.Unseen.Weapon = Without(view.Unseen.Weapon, cards...)
	view.Unseen.Location = Without(view.Unseen.Location, cards...)
}

func (bot Bot) choose(view *View, request wireMessage) any {
	options := wireField(request, "options", []string{})
	if len(options) == 0 {
		return nil
	}
	if len(options) == 1 || bot.Show == nil {
		return Pick(options)
	}
	accuser := wireField(request, "accuser", 0)
	return bot.Show(view, accuser, wireField(request, "accusation", Accusation{}), options)
}
