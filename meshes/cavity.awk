# Reads cavity.yaml, then resonances.csv. An empty metal box of sides a, b and c rings at
# c0 / 2 * sqrt((l / a)^2 + (m / b)^2 + (n / c)^2), where at most one index is zero.

# The numbers in the list that follows `key` on this line.
function read_list(key, numbers) {
  split(substr($0, index($0, key ": [") + length(key) + 3), numbers, ",")
}

function insert_mode(frequency, name,    i) {
  for (i = ++modes; i > 1 && exact[i - 1] > frequency; i--) {
    exact[i] = exact[i - 1]
    names[i] = names[i - 1]
  }
  exact[i] = frequency
  names[i] = name
}

function list_modes(    l, m, n, ghz) {
  for (l = 0; l < 10; l++) for (m = 0; m < 10; m++) for (n = 0; n < 10; n++) {
    ghz = 299.792458 / 2 * sqrt((l / mm[1]) ^ 2 + (m / mm[2]) ^ 2 + (n / mm[3]) ^ 2)
    if (!l + !m + !n <= 1 && ghz >= band[1] + 0 && ghz <= band[2] + 0) insert_mode(ghz, l "" m n)
  }
}

NR == FNR && /^mesh:/ { read_list("max", mm) }
NR == FNR && /^band:/ { read_list("band", band) }
NR != FNR && FNR > 1 { found[++count] = $0 / 1e9 }

# Two modes of one frequency may be found as one or as two, so each row takes the nearest.
END {
  list_modes()
  printf "\n%4s  %11s  %11s  %8s\n", "mode", "found / GHz", "exact / GHz", "error"
  for (i = 1; i <= modes; i++) {
    rows = 0
    for (j = 1; j <= count; j++) {
      error = found[j] / exact[i] - 1
      if (error ^ 2 > 1e-3 ^ 2) continue
      printf "%4s  %11.6f  %11.6f  %8.1e\n", names[i], found[j], exact[i], error
      rows = matched[j] = 1
    }
    if (!rows) printf "%4s  %11s  %11.6f\n", names[i], "missed", exact[i]
    faults += !rows
  }
  for (j = 1; j <= count; j++) {
    if (!matched[j]) printf "%4s  %11.6f  %11s\n", "", found[j], "none"
    faults += !matched[j]
  }
  exit faults > 0 || modes == 0
}
