// What a bot knows and can do in a game that has its own referee. You need not change this file.

package main

// Message is a JSON object. Its numbers are float64, its lists []any and its objects map[string]any.
type Message map[string]any

// View is all that your seat has been told in this game. Table, in dealer.go, has more fields.
type View struct {
	Table
	Start   Message   // the whole of game_start, with the game's own fields
	Notices []Message // since then, oldest first
}

// Bot holds your functions. Only ChooseMove is required.
type Bot struct {
	// It is your turn: give a move. Most games list the moves in request["legal"].
	ChooseMove func(view *View, request Message) any
	// A game begins: forget the last one.
	GameStart func(view *View)
}

// PlayAnyGame plays until the dealer is done.
func PlayAnyGame(bot Bot) {
	view := &View{}
	wireConverse("*", &view.Table, func(kind string, fields wireMessage) wireReply {
		message := Message{}
		for key := range fields {
			message[key] = wireField[any](fields, key, nil)
		}
		switch {
		case kind == "hello":
		case kind == "game_start":
			view.Start, view.Notices = message, nil
			if bot.GameStart != nil {
				bot.GameStart(view)
			}
		case message["id"] != nil:
			return wireReply{"move": bot.ChooseMove(view, message)}
		default:
			view.Notices = append(view.Notices, message)
		}
		return nil
	})
}
