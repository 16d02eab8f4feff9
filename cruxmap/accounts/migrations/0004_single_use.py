from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_invitations_and_attempts")]

    operations = [
        migrations.AddField(
            model_name="token", name="single_use", field=models.BooleanField(default=False)
        ),
    ]
