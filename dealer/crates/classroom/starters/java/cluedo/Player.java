import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A player of Cluedo. Only makeMove is required. Seat.java has more fields. You need not change
 * this file.
 */
public abstract class Player extends Seat {
    /** Stands for a card that was not shown, or not to you. */
    public static final int NO_CARD = 0;

    /** The cards are the numbers from 1 to this. */
    protected int numCards;
    /** How many cards the solution has. */
    protected int hidden;
    /** How many cards each seat holds. */
    protected int cardsPerPlayer;
    /** Your cards. */
    protected List<Integer> hand;
    /** The cards that you have seen in no hand. The hidden cards are among them. */
    protected final List<Integer> unseen = new ArrayList<>();

    /** What ask and guess give. */
    public static final class Move {
        private final String fields;

        private Move(String fields) {
            this.fields = fields;
        }
    }

    protected Player() {
        super("cluedo");
    }

    /** It is your turn: return ask(seat, cards) or guess(cards). */
    public abstract Move makeMove();

    /** Choose which of the options, the listed cards that you hold, to show. There are several. */
    public int checkQuestion(int asker, List<Integer> cards, List<Integer> options) {
        return pick(options);
    }

    /** What came of your question. The card is NO_CARD if that seat holds none of them. */
    public void questionAnswered(int asked, List<Integer> cards, int card) {}

    /** What came of another seat's question. The card is NO_CARD unless you showed it. */
    public void otherPlayerQuestion(
            int asker, int asked, List<Integer> cards, boolean shown, int card) {}

    /** Another seat has left, and its hand is public. */
    public void playerExit(int left, List<Integer> itsHand) {}

    /** You are alone or the rounds are used up: name the hidden cards. */
    public List<Integer> forcedGuess() {
        return sample(unseen, hidden);
    }

    /** A move: ask one of the opponents to show one of the cards. */
    protected static Move ask(int opponent, Collection<Integer> cards) {
        return new Move(Json.field("ask", opponent) + Json.field("cards", cards));
    }

    /** A move: name the hidden cards, and leave the game. */
    protected static Move guess(Collection<Integer> cards) {
        return new Move(Json.field("guess", cards));
    }

    @Override
    final void begin(Json start) {
        numCards = start.get("num_cards").number();
        hidden = start.get("hidden").number();
        cardsPerPlayer = start.get("cards_per_player").number();
        hand = start.get("hand").numbers();
        unseen.clear();
        for (int card = 1; card <= numCards; card++) unseen.add(card);
        unseen.removeAll(hand);
    }

    @Override
    final String handle(String type, Json message) {
        switch (type) {
            case "make_move":
                return returned("makeMove", makeMove()).fields;
            case "forced_guess":
                return guess(returned("forcedGuess", forcedGuess())).fields;
            case "question":
                return Json.field("card", choose(message));
            case "answer":
            case "other_question":
                record(message.get("asker").number(seat), message);
                return "";
            case "player_exit":
                unseen.removeAll(message.get("hand").numbers());
                playerExit(message.get("seat").number(), message.get("hand").numbers());
                return "";
            default:
                return "";
        }
    }

    private int choose(Json question) {
        List<Integer> options = question.get("options").numbers();
        if (options.size() < 2) return options.isEmpty() ? NO_CARD : options.get(0);
        int asker = question.get("asker").number();
        return checkQuestion(asker, question.get("cards").numbers(), options);
    }

    private void record(int asker, Json notice) {
        int asked = notice.get("asked").number();
        List<Integer> cards = notice.get("cards").numbers();
        int card = notice.get("card").number(NO_CARD);
        unseen.remove(Integer.valueOf(card));
        if (asker == seat) {
            questionAnswered(asked, cards, card);
        } else {
            otherPlayerQuestion(asker, asked, cards, notice.get("shown").isTrue(), card);
        }
    }

    private static <T> T returned(String method, T result) {
        if (result == null) throw new NullPointerException(method + "() returned null");
        return result;
    }
}
