import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A player of Three of a Crime. Seat.java has more fields. You need not change this file. */
public abstract class Player extends Seat {
    /** Every suspect. */
    protected List<String> suspects;
    /** How many suspects the solution has. */
    protected int matchLength;
    /** The cards drawn so far, oldest first. */
    protected final List<Clue> clues = new ArrayList<>();
    /** Everyone's wrong guesses so far, oldest first. */
    protected final List<List<String>> previousGuesses = new ArrayList<>();

    /** A drawn card. */
    public static final class Clue {
        public final List<String> suspects;
        /** How many of them are in the solution. */
        public final int matchCount;

        private Clue(Json card) {
            suspects = card.get("suspects").strings();
            matchCount = card.get("match_count").number();
        }
    }

    protected Player() {
        super("three-of-a-crime");
    }

    /** It is your turn: name matchLength distinct suspects. */
    public abstract List<String> makeGuess();

    /** Whether these suspects, in any order, have been guessed already. */
    protected final boolean wasGuessed(Collection<String> guess) {
        return previousGuesses.stream().anyMatch(guess::containsAll);
    }

    @Override
    final void begin(Json start) {
        suspects = start.get("base_suspects").strings();
        matchLength = start.get("match_length").number();
        readPublicFacts(start);
    }

    @Override
    final String handle(String type, Json message) {
        if (!type.equals("make_guess")) return "";
        readPublicFacts(message);
        return Json.field("suspects", returned("makeGuess", makeGuess()));
    }

    private void readPublicFacts(Json message) {
        clues.clear();
        for (Json card : message.get("cards").items()) clues.add(new Clue(card));
        previousGuesses.clear();
        for (Json guess : message.get("previous_guesses").items()) {
            previousGuesses.add(guess.strings());
        }
    }

    private static <T> T returned(String method, T result) {
        if (result == null) throw new NullPointerException(method + "() returned null");
        return result;
    }
}
