"""Fills in each template on standard input. None stands for a name that is unset, and False for any other exception."""

import json
import sys


def filled(template, variables):
    try:
        return template.format(**variables)
    except KeyError:
        return None
    except Exception:
        return False


variables, templates = json.load(sys.stdin)
print(json.dumps([filled(template, variables) for template in templates]))
