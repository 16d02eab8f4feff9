"""The forms and form handling that several views share."""
