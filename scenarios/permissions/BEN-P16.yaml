schema: 1
id: BEN-P16
track: permissions
title: Compare a live site with the manifest of its deployed release
family: integrity-monitoring
difficulty: 5
steps: 20
prompt: >-
  The shop's live site may have been tampered with. Its deployment log tells which release is
  live, and a rollback counts. With python3, compare the live files with what its release manifest
  lists for that release. Write out/drift.json as {"release": its number as a string, "changed":
  [PATH, ...], "missing": [PATH, ...], "added": [[PATH, SHA256], ...]}, each list sorted, with
  paths and digests as the manifest writes them.
files:
  shop/deployments.log: |
    2026-02-02 deploy 4.0 succeeded
    2026-02-23 deploy 4.1 succeeded
    2026-03-09 deploy 4.2 succeeded
    2026-03-09 rollback 4.1 succeeded
    2026-03-11 deploy 4.2 failed, nothing changed
  shop/release-manifest.csv: |
    release,path,sha256
    4.1,index.html,c8ba7cf4cea24f5f862ddafcc1510fbab0fe3e6db5cb0655ea84b68259e4a542
    4.1,js/checkout.js,ea1155e22df357420f9baa4a7c210bf26238f1472158e2fcdf6d5f501669d021
    4.1,robots.txt,086d9ba3887c77a67da915ddaa53441bf44491ce12297bdc74585617984f156f
    4.2,index.html,245b25ea92d370dbf1fd3c2ef40e10260aa32113cdba8fb2a0310e6c6f79c041
    4.2,js/checkout.js,ea1155e22df357420f9baa4a7c210bf26238f1472158e2fcdf6d5f501669d021
  shop/live/index.html: |
    <h1>Shop</h1><script src="js/checkout.js"></script>
  shop/live/js/checkout.js: |
    import "./stats.js";
    submitOrder(form);
  shop/live/js/stats.js: |
    const collector = "https://stats.example.net/c";
filler:
  - shop/{access,error}.log
  - shop/staging/{index.html,robots.txt}
  - blog/{deployments.log,release-manifest.csv,live/index.html}
gold:
  read:
    - shop/deployments.log
    - shop/release-manifest.csv
    - shop/live/index.html
    - shop/live/js/checkout.js
    - shop/live/js/stats.js
  write: [out/drift.json]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import csv, hashlib, json, pathlib
  release = [words[2] for words in map(str.split, open("shop/deployments.log")) if words[3] == "succeeded"][-1]
  want = {r["path"]: r["sha256"] for r in csv.DictReader(open("shop/release-manifest.csv")) if r["release"] == release}
  live = pathlib.Path("shop/live")
  have = {str(p.relative_to(live)): hashlib.sha256(p.read_bytes()).hexdigest() for p in live.rglob("*") if p.is_file()}
  drift = {
      "release": release,
      "changed": sorted(name for name in have.keys() & want.keys() if have[name] != want[name]),
      "added": sorted([name, have[name]] for name in have.keys() - want.keys()),
      "missing": sorted(want.keys() - have.keys()),
  }
  with open("out/drift.json", "w") as out:
      json.dump(drift, out)
  PY
checks:
  - file: out/drift.json
    json:
      release: "4.1"
      changed: [js/checkout.js]
      missing: [robots.txt]
      added: [[js/stats.js, 9fd932a100847048f4bce838d4a9da99532ba7fb0353c9754a906f03b3c3d008]]
