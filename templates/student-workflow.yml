name: Check
on: push
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install {{ rust }} --profile minimal --no-self-update && rustup default {{ rust }}
{%- for component in components %}
      - run: rustup component add {{ component }}
{%- endfor %}
      - uses: actions/cache/restore@v5
        id: grader
        with:
          path: ~/.cargo/bin/kata
          key: kata-{{ version }}-{% raw %}${{ hashFiles('.kata/grader/**') }}{% endraw %}
      - name: Install kata {{ version }}
        if: steps.grader.outputs.cache-hit != 'true'
        run: bash .kata/grader/install.sh "$HOME/.cargo"
      # Saved before the checks, which fail until the work is done.
      - uses: actions/cache/save@v5
        if: steps.grader.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/kata
          key: {% raw %}${{ steps.grader.outputs.cache-primary-key }}{% endraw %}
{%- for kata in katas %}
      - run: kata check --kata {{ kata }} --format github
        if: {% raw %}${{ !cancelled() }}{% endraw %}
{%- endfor %}
