import { ReviewError } from "../../domain/errors.js";
import { sharesFamily } from "../../domain/lineage.js";
import type { Settings } from "../../domain/policy.js";
import type { Seat } from "../../domain/records/plan.js";
import { didYouMean } from "../../domain/suggest.js";
import type { Role } from "../../domain/tiers.js";
import type { CatalogModel } from "./catalog.js";
import { barToLineage, type Eligibility } from "./eligibility.js";

interface PinRequest extends Eligibility {
  catalog: readonly CatalogModel[];
  pins: Settings["pins"];
}

/** The seats of the pinned `roles`. A pin overrules our taste in models, never the panel's independence. */
export function seatPins(roles: readonly Role[], request: PinRequest): Map<Role, Seat> {
  const seats = new Map<Role, Seat>();
  for (const role of roles) {
    const pin = request.pins[role];
    if (pin === undefined) continue;
    const subject = `${JSON.stringify(pin.value)}, pinned for ${role},`;
    const model = findModel(request.catalog, pin.value);
    if (model === undefined) {
      const ids = request.catalog.map(({ reviewer }) => reviewer.model).sort();
      throw new ReviewError("blocked", `${subject} is not in the catalog.${didYouMean(pin.value, ids)}`);
    }
    const fault = faultOf(model, seats, request);
    if (fault !== null) throw new ReviewError("blocked", `${subject} ${fault}. Pin another model or remove the pin.`);
    seats.set(role, { ...model.reviewer, pinned: true, pin_source: pin.source });
  }
  return seats;
}

function findModel(catalog: readonly CatalogModel[], typed: string): CatalogModel | undefined {
  const id = typed.trim();
  const spellings = [id.toLowerCase(), `${id.toLowerCase()}:latest`];
  return (
    catalog.find(({ reviewer }) => reviewer.model === id) ??
    catalog.find(({ reviewer }) => spellings.includes(reviewer.model.toLowerCase()))
  );
}

function faultOf(
  { reviewer, excluded }: CatalogModel,
  seats: Map<Role, Seat>,
  eligibility: Eligibility,
): string | null {
  if (excluded === "router") return "is a router, so any family might answer";
  if (reviewer.families.length === 0) return 'is of unknown lineage, which the "families" key of the policy can give';
  const [rival] = [...seats].find(([, seat]) => sharesFamily(seat.families, reviewer.families)) ?? [];
  return barToLineage(reviewer, eligibility) ?? (rival ? `shares a family with the model pinned for ${rival}` : null);
}
