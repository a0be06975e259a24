import java.util.ArrayList;
import java.util.List;

/** A player of a game that has its own referee. Seat.java has more fields. You need not change this file. */
public abstract class AnyGamePlayer extends Seat {
    /** The whole of game_start, with the game's own fields. */
    protected Json start;
    /** The notices since then, oldest first. */
    protected final List<Json> notices = new ArrayList<>();

    protected AnyGamePlayer() {
        super("*");
    }

    /** It is your turn: give an item of the request's "legal", or a number, string, List or Map. */
    public abstract Object chooseMove(Json request);

    @Override
    final void begin(Json message) {
        start = message;
        notices.clear();
    }

    @Override
    final String handle(String type, Json message) {
        if (message.get("id").number(0) != 0) return Json.field("move", chooseMove(message));
        notices.add(message);
        return "";
    }
}
