/** Each state has a pattern as well as a colour, so that it survives colour blindness and a grey printer. */
export const TIMELINE_STYLE = `
.timeline { --label: 14.5em; font-size: .8em; }
.timeline h3 { font-size: 1.25em; }
.timeline .note { font-size: 1em; }
.plot { position: relative; padding-right: 14px; }
.bands { position: absolute; inset: 1.7em 14px 1.7em var(--label); }
.bands div { position: absolute; height: 100%; background: var(--band); border-left: 1px dashed var(--quiet); }
.lanes { padding: .45em 0; border-top: 1px solid var(--line); }
.row { display: grid; grid-template-columns: var(--label) 1fr; height: 1.75em; align-items: center; }
.row.tall { height: 2.9em; margin-top: .4em; }
.row.thin { height: 1.35em; }
.row.minor { height: 1.6em; }
.row.spark { height: 2.2em; }
.label { padding-right: 10px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tall .label { font-weight: 650; font-size: 1.1em; }
.minor .label { padding-left: 1em; color: var(--quiet); }
.track { position: relative; height: 100%; }
.track svg { position: absolute; inset: 1px 0; width: 100%; height: calc(100% - 2px); }
.axis b { position: absolute; translate: -50%; color: var(--quiet); font-weight: 400; line-height: 1.75em; }
.bar {
  position: absolute; top: 1px; bottom: 1px; min-width: 3px; display: flex; align-items: center; overflow: hidden;
  border-radius: 3px; box-shadow: inset 1px 0 var(--card); white-space: nowrap; container-type: inline-size;
}
.bar span { margin-left: 4px; padding: 0 3px; border-radius: 2px; background: var(--fill); font-size: .92em; line-height: 1.2; }
@container (max-width: 2.4em) { .bar span { display: none; } }
@container (max-width: 9em) { .state span { max-width: calc(100% - 6px); overflow: hidden; text-overflow: ellipsis; } }
.thin .bar { top: 3px; bottom: 3px; }

.fault { --fill: var(--quiet); background: var(--fill); color: var(--card); }
.healing, .healthy { --fill: var(--wash); background: var(--fill); }
.healthy { --fill: var(--good-wash); }
.under-replicated {
  --fill: var(--warning-wash);
  background: repeating-linear-gradient(135deg, #d9a23099 0 2px, transparent 2px 8px), var(--fill);
}
.under-min-isr {
  --fill: var(--loss-wash);
  background: repeating-linear-gradient(45deg, #e0564fa0 0 1.5px, transparent 1.5px 6px),
    repeating-linear-gradient(135deg, #e0564fa0 0 1.5px, transparent 1.5px 6px), var(--fill);
}
.offline { --fill: var(--ink); background: var(--fill); color: var(--card); }
.rejected {
  --fill: var(--warning-wash);
  background: repeating-linear-gradient(90deg, #c98a12 0 2px, transparent 2px 5px), var(--fill);
}
.unknown {
  --fill: var(--doubt-wash);
  background: radial-gradient(#9468dc 1.2px, transparent 1.5px) 0 0 / 5px 5px, var(--fill);
}
.outage {
  --fill: var(--card); justify-content: center; top: 4px; bottom: 4px; overflow: visible; border-radius: 0;
  border-inline: 2px solid var(--warning); box-shadow: none; color: var(--warning);
  background: linear-gradient(var(--warning), var(--warning)) center / 100% 2px no-repeat;
}
.lost { min-width: 6px; background: var(--loss); box-shadow: none; }
svg.acked { fill: var(--acked); }
svg.sent { fill: var(--line); }
svg.latency path { fill: none; stroke: var(--ink); stroke-width: 1; vector-effect: non-scaling-stroke; opacity: .75; }
.loss-link { position: relative; color: var(--loss); text-decoration: none; }
.loss-link .label { color: inherit; font-weight: 700; text-decoration: underline; }
.loss-link:hover { background: var(--loss-wash); }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 0 0 6px; padding: 0; list-style: none; color: var(--quiet); }
.legend i { display: inline-block; width: 1.7em; height: 1em; margin-right: 5px; border-radius: 2px; vertical-align: -.15em; }
.legend .acked { background: var(--acked); }
.legend .sent { background: var(--line); }
.legend .line { height: 1px; background: var(--ink); vertical-align: middle; }
@media screen and (max-width: 700px) {
  .timeline { --label: 11em; font-size: .7em; }
  .axis b:nth-child(even) { display: none; }
}
@media (forced-colors: active) { .plot, .legend { forced-color-adjust: none; background: var(--card); color: var(--ink); } }
`;
