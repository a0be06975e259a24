// What a bot knows and can do in a game that has its own referee. You need not change this file.
#ifndef ANY_GAME_HPP
#define ANY_GAME_HPP

#include <deque>

#include "dealer.hpp"

using wire::Json;

// Derive from this class. Seat, in dealer.hpp, has more fields.
class Player : public Seat {
protected:
    Json start;                 // the whole of game_start, with the game's own fields
    std::vector<Json> notices;  // since then, oldest first

    Player() : Seat("*") {}

    // It is your turn: give the move as JSON, such as the source() of an item of request["legal"].
    virtual std::string choose_move(const Json &request) = 0;

private:
    // The texts that `start` and `notices` point into. A deque never moves its items.
    std::deque<std::string> lines;

    Json keep(const Json &message) {
        lines.push_back(message.source());
        return Json(lines.back().c_str());
    }

    void begin_game(const Json &message) final {
        notices.clear();
        lines.clear();
        start = keep(message);
    }

    std::string handle(const std::string &, const Json &message) final {
        if (message["id"].number()) return ",\"move\":" + choose_move(message);
        notices.push_back(keep(message));
        return "";
    }
};

#endif
