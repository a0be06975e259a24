/** A bot for Clue. Player.java says all that it knows and what else you can override. */
public class Bot extends Player {
    @Override
    public Accusation makeSuggestion() {
        // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
        // Change run() to runWithNotebook() for notebook.chance(card) and notebook.likeliest().
        // Override suggested to learn from others. System.out.println shows with --verbose.
        return new Accusation(pick(unseen(people)), pick(unseen(weapons)), pick(unseen(locations)));
    }

    @Override
    public Accusation mayAccuse() {
        // null passes. A wrong accusation puts you out, so for now it waits until nobody refutes.
        return unrefuted;
    }

    public static void main(String[] arguments) {
        new Bot().run();
    }
}
