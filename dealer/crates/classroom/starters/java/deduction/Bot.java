/** A bot for Deduction. Player.java says all that it knows and what else you can override. */
public class Bot extends Player {
    @Override
    public Accusation makeAccusation() {
        // YOUR IDEAS GO HERE. For now it names any cards that it has not seen.
        // Change run() to runWithNotebook() for notebook.chance(card) and notebook.likeliest().
        // Override otherPlayerAccusation to learn from others. System.out.println shows with --verbose.
        return new Accusation(pick(unseen(people)), pick(unseen(weapons)), pick(unseen(locations)));
    }

    public static void main(String[] arguments) {
        new Bot().run();
    }
}
