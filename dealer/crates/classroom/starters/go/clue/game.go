// A player of Clue. Table, in dealer.go, has more fields. You need not change this file.

package main

// Nobody is the refuter of a suggestion that no seat could refute.
const Nobody = -1

// Accusation is one card of each category.
type Accusation struct {
	Person   string `json:"person"`
	Weapon   string `json:"weapon"`
	Location string `json:"location"`
}

// Suggestion has the same three cards.
type Suggestion = Accusation

// Cards gives the person, the weapon and the location.
func (named Accusation) Cards() []string {
	return []string{named.Person, named.Weapon, named.Location}
}

// Turn is a suggestion, and what came of it. The seats between the suggester and the refuter hold
// none of its cards.
type Turn struct {
	Suggester  int
	Suggestion Suggestion
	Refuter    int    // or Nobody
	Card       string // empty unless you showed it or were shown it
}

// Verdict is an accusation, and what came of it. A wrong accuser takes no more turns.
type Verdict struct {
	Accuser    int
	Accusation Accusation
	Correct    bool
}

// Deck is cards by category.
type Deck struct {
	Person   []string
	Weapon   []string
	Location []string
}

// View is all that you know in one game. Read it, but do not change it.
type View struct {
	Table
	Deck        Deck        // every card
	Unseen      Deck        // those that you neither hold nor have been shown
	Hand        []string    // your cards
	HandSizes   []int       // how many cards each seat holds
	Turns       []Turn      // everyone's so far, oldest first
	Accusations []Verdict   // likewise
	Unrefuted   *Accusation // the latest suggestion if it is yours and proved right, or else nil
}

// Bot is your functions. Only Suggest and MayAccuse are required.
type Bot struct {
	// It is your turn: name a person, a weapon and a location, for the other seats to refute.
	Suggest func(view *View) Suggestion
	// Your suggestion has been answered: name the solution, or return nil to pass.
	MayAccuse func(view *View) *Accusation
	// Choose which of the options, the named cards that you hold, to show. There are 2 or 3.
	Show func(view *View, suggester int, suggestion Suggestion, options []string) string
	// The rounds are used up: name the solution. Without this, Suggest does.
	ForcedGuess func(view *View) Accusation
	// A game begins: forget the last one.
	GameStart func(view *View)
	// A suggestion, yours or another's, has been answered.
	Suggested func(view *View, turn Turn)
	// A seat has accused.
	Accused func(view *View, verdict Verdict)
	// The game is over.
	GameEnd func(view *View)
}

// Play plays until the dealer is done.
func Play(bot Bot) {
	if bot.Suggest == nil || bot.MayAccuse == nil {
		panic("Play needs a Bot with Suggest and MayAccuse")
	}
	if bot.ForcedGuess == nil {
		bot.ForcedGuess = bot.Suggest
	}
	view := &View{}
	wireConverse("clue", &view.Table, func(kind string, message wireMessage) wireReply {
		switch kind {
		case "make_suggestion":
			return bot.Suggest(view).reply()
		case "may_accuse":
			return wireReply{"accusation": bot.MayAccuse(view)}
		case "forced_guess":
			return bot.ForcedGuess(view).reply()
		case "check_suggestion":
			return bot.reveal(view, message)
		case "game_start":
			if view.begin(message); bot.GameStart != nil {
				bot.GameStart(view)
			}
		case "suggested":
			if turn := view.recordTurn(message); bot.Suggested != nil {
				bot.Suggested(view, turn)
			}
		case "accused":
			if verdict := view.recordVerdict(message); bot.Accused != nil {
				bot.Accused(view, verdict)
			}
		case "game_end":
			if bot.GameEnd != nil {
				bot.GameEnd(view)
			}
		}
		return nil
	})
}

func (named Accusation) reply() wireReply {
	return wireReply{"person": named.Person, "weapon": named.Weapon, "location": named.Location}
}

func (deck Deck) without(seen ...string) Deck {
	keep := func(cards []string) []string { return Without(cards, seen...) }
	return Deck{keep(deck.Person), keep(deck.Weapon), keep(deck.Location)}
}

func (view *View) begin(start wireMessage) {
	deck, hand := wireField(start, "deck", Deck{}), wireField(start, "hand", []string{})
	*view = View{Table: view.Table, Deck: deck, Unseen: deck.without(hand...), Hand: hand}
	view.HandSizes = wireField(start, "hand_sizes", []int{})
}

func (view *View) recordTurn(notice wireMessage) Turn {
	named := wireField(notice, "suggestion", Suggestion{})
	suggester, refuter := wireField(notice, "suggester", 0), wireField(notice, "refuter", Nobody)
	turn := Turn{suggester, named, refuter, wireField(notice, "card", "")}
	view.Turns, view.Unseen = append(view.Turns, turn), view.Unseen.without(turn.Card)
	view.Unrefuted = nil
	if suggester == view.Seat && refuter == Nobody && len(Without(named.Cards(), view.Hand...)) == 3 {
		view.Unrefuted = &named
	}
	return turn
}

func (view *View) recordVerdict(notice wireMessage) Verdict {
	accuser, named := wireField(notice, "accuser", 0), wireField(notice, "accusation", Accusation{})
	verdict := Verdict{accuser, named, wireField(notice, "correct", false)}
	view.Accusations = append(view.Accusations, verdict)
	view.Opponents = Without(view.Opponents, accuser)
	return verdict
}

func (bot Bot) reveal(view *View, request wireMessage) wireReply {
	switch options := wireField(request, "options", []string{}); {
	case len(options) == 0:
		return nil
	case len(options) == 1 || bot.Show == nil:
		return wireReply{"card": Pick(options)}
	default:
		named := wireField(request, "suggestion", Suggestion{})
		return wireReply{"card": bot.Show(view, wireField(request, "suggester", 0), named, options)}
	}
}
