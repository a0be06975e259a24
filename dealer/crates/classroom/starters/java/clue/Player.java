import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * A player of Clue. Only makeSuggestion and mayAccuse are required. A suggestion has the same three
 * cards as an Accusation. Seat.java has more fields. You need not change this file.
 */
public abstract class Player extends Seat {
    /** The refuter of a suggestion that no seat could refute. */
    public static final int NOBODY = -1;

    /** Every card of a category, and your own cards. */
    protected List<String> people, weapons, locations, hand;
    /** How many cards each seat holds. */
    protected List<Integer> handSizes;
    /** The latest suggestion if it is yours and proved to be the solution; otherwise null. */
    protected Accusation unrefuted;

    private List<String> seen;

    protected Player() {
        super("clue");
    }

    /** It is your turn: name a person, a weapon and a location, for the other seats to refute. */
    public abstract Accusation makeSuggestion();

    /** Your suggestion has been answered: name the solution, or return null to pass. */
    public abstract Accusation mayAccuse();

    /** Choose which of the options, the named cards that you hold, to show. There are 2 or 3. */
    public String checkSuggestion(int suggester, Accusation suggestion, List<String> options) {
        return pick(options);
    }

    /**
     * What came of a suggestion, yours or another's. The seats between the suggester and the refuter
     * hold none of its cards. The card is null unless you showed it or were shown it.
     */
    public void suggested(int suggester, Accusation suggestion, int refuter, String card) {}

    /** A seat has accused. If it was wrong, it takes no more turns, but still shows cards. */
    public void accused(int accuser, Accusation accusation, boolean correct) {}

    /** The rounds are used up: name the solution. */
    public Accusation forcedGuess() {
        return Objects.requireNonNull(makeSuggestion(), "makeSuggestion() returned null");
    }

    /** Those of the cards that you neither hold nor have been shown. */
    protected final List<String> unseen(List<String> cards) {
        List<String> unseen = new ArrayList<>(cards);
        unseen.removeAll(seen);
        return unseen;
    }

    @Override
    final void begin(Json start) {
        Json deck = start.get("deck");
        people = deck.get("person").strings();
        weapons = deck.get("weapon").strings();
        locations = deck.get("location").strings();
        handSizes = start.get("hand_sizes").numbers();
        hand = start.get("hand").strings();
        seen = new ArrayList<>(hand);
        unrefuted = null;
    }

    @Override
    final String handle(String type, Json message) {
        switch (type) {
            case "make_suggestion":
                return fields("makeSuggestion", makeSuggestion());
            case "may_accuse":
                Accusation named = mayAccuse();
                if (named == null) return "";
                return ",\"accusation\":{" + fields("mayAccuse", named).substring(1) + "}";
            case "forced_guess":
                return fields("forcedGuess", forcedGuess());
            case "check_suggestion":
                return Json.field("card", choose(message));
            case "suggested":
                record(message);
                return "";
            case "accused":
                int accuser = message.get("accuser").number();
                opponents.remove(Integer.valueOf(accuser));
                boolean correct = message.get("correct").isTrue();
                accused(accuser, cards(message.get("accusation")), correct);
                return "";
            default:
                return "";
        }
    }

    private String choose(Json request) {
        List<String> options = request.get("options").strings();
        if (options.size() < 2) return options.isEmpty() ? null : options.get(0);
        int suggester = request.get("suggester").number();
        String card = checkSuggestion(suggester, cards(request.get("suggestion")), options);
        return Objects.requireNonNull(card, "checkSuggestion() returned null");
    }

    private void record(Json notice) {
        int suggester = notice.get("suggester").number();
        int refuter = notice.get("refuter").number(NOBODY);
        Accusation named = cards(notice.get("suggestion"));
        String card = notice.get("card").string();
        if (card != null) seen.add(card);
        boolean isBluff = !Collections.disjoint(hand, named.cards());
        unrefuted = suggester == seat && refuter == NOBODY && !isBluff ? named : null;
        suggested(suggester, named, refuter, card);
    }

    private static Accusation cards(Json named) {
        String person = named.get("person").string(), weapon = named.get("weapon").string();
        return new Accusation(person, weapon, named.get("location").string());
    }

    private static String fields(String method, Accusation named) {
        Objects.requireNonNull(named, method + "() returned null");
        return Json.field("person", named.person)
                + Json.field("weapon", named.weapon)
                + Json.field("location", named.location);
    }
}
