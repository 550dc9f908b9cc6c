"""The GitHub Action, the GitLab job and the pre-commit hooks, run in real repositories."""
