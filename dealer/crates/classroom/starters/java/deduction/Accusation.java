import java.util.Arrays;
import java.util.List;

/** One card of each category. You need not change this file. */
public final class Accusation {
    public final String person;
    public final String weapon;
    public final String location;

    public Accusation(String person, String weapon, String location) {
        this.person = person;
        this.weapon = weapon;
        this.location = location;
    }

    /** The person, the weapon and the location. */
    public List<String> cards() {
        return Arrays.asList(person, weapon, location);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Accusation && cards().equals(((Accusation) other).cards());
    }

    @Override
    public int hashCode() {
        return cards().hashCode();
    }

    @Override
    public String toString() {
        return cards().toString();
    }
}
